/* A black hole pulls the loose bodies that it can see, and destroys anything that reaches it. */
#ifndef LOCKFIRE_SIM_PHYSICS_BLACK_HOLES_H
#define LOCKFIRE_SIM_PHYSICS_BLACK_HOLES_H

#include "sim/world/world.h"

void black_holes_pull(lf_world *world);

#endif
