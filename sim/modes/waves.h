/* What the waves mode tells the view. */
#ifndef LOCKFIRE_SIM_MODES_WAVES_H
#define LOCKFIRE_SIM_MODES_WAVES_H

#include "sim/world/world.h"

/* Only those that a wave brought count: a level's own enemies hold no wave up. */
uint32_t waves_enemies_alive(const lf_world *world);

#endif
