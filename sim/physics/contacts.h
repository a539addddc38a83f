/* Keeps players out of other bodies, firmly and on every tick. `crowd.h` serves everybody else. */
#ifndef LOCKFIRE_SIM_PHYSICS_CONTACTS_H
#define LOCKFIRE_SIM_PHYSICS_CONTACTS_H

#include "sim/world/world.h"

void contacts_resolve(lf_world *world);

#endif
