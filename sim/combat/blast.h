/* Explosions. Damage falls to nothing at the radius, walls block it, loose bodies fly, and
 * trackers go off in turn. */
#ifndef LOCKFIRE_SIM_COMBAT_BLAST_H
#define LOCKFIRE_SIM_COMBAT_BLAST_H

#include "sim/combat/damage.h"

typedef struct blast {
    source owner; /* the thrower, or the tracker itself */
    source cause; /* whoever set it off: it hurts their enemies too, in their name */
    lf_vec3 centre;
    fix16_t damage, radius;
} blast;

/* Bytes of scratch. */
size_t blast_queue_size(const lf_setup *setup);

/* A chain of any length is over when this returns. */
void blast_set_off(lf_world *world, blast bang);

#endif
