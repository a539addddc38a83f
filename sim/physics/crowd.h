/* Pushes AI and crates apart. Every few ticks a pass finds the overlaps on a grid, and gives each
 * body a shove for the ticks until the next. Whoever has somebody just ahead steps aside and stops
 * pressing, so a crowd of any size stays loose. */
#ifndef LOCKFIRE_SIM_PHYSICS_CROWD_H
#define LOCKFIRE_SIM_PHYSICS_CROWD_H

#include "sim/world/world.h"

/* Bytes of scratch. */
size_t crowd_size(const lf_setup *setup);

void crowd_spread(lf_world *world);

#endif
