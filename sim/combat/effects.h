/* Effects that tick a set number of times at a set interval, and then expire. */
#ifndef LOCKFIRE_SIM_COMBAT_EFFECTS_H
#define LOCKFIRE_SIM_COMBAT_EFFECTS_H

#include "sim/world/world.h"

/* Starts an effect, or starts it again: two never stack. */
void effect_start(const lf_world *world, actor *body, effect_type type);

/* How long it has yet to run, or 0. */
int32_t effect_time_left(const lf_world *world, const actor *body, effect_type type);

/* The system. */
void effects_tick(lf_world *world);

#endif
