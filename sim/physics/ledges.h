/* Keeps a crowd from jostling its members over a ledge, or into a hazard or a device. */
#ifndef LOCKFIRE_SIM_PHYSICS_LEDGES_H
#define LOCKFIRE_SIM_PHYSICS_LEDGES_H

#include "sim/world/world.h"

/* Cancels an AI's shove, and its step round somebody, if they lead off exposed ground. */
void ledges_hold_back(const nav *mesh, actor *body);

#endif
