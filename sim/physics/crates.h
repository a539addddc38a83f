/* Crates hold up whatever comes down on them, other crates included. */
#ifndef LOCKFIRE_SIM_PHYSICS_CRATES_H
#define LOCKFIRE_SIM_PHYSICS_CRATES_H

#include "sim/physics/mover.h"
#include "sim/world/world.h"

/* Feet this little below a crate's top still land on it, and do not count as beside it. */
#define CRATE_LEDGE (FIX_ONE / 8)

/* `motion` is where the level let the body go. If that took it down into a crate, this stands it
 * on the highest such crate and returns true. */
bool crates_support(lf_world *world, const actor *body, mover *motion);

#endif
