/* Noises, which reach their maker's enemies at once. */
#ifndef LOCKFIRE_SIM_COMBAT_NOISE_H
#define LOCKFIRE_SIM_COMBAT_NOISE_H

#include "sim/combat/damage.h"

/* A loudness of 0 is no noise at all. */
void noise_make(lf_world *world, source from, lf_vec3 position, fix16_t loudness);

#endif
