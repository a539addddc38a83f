/* What peers on the virtual network play: the real simulation, in a room small enough that
 * thousands of sessions can load it, with made-up players. */
#ifndef LOCKFIRE_NET_VIRTUAL_STAGE_H
#define LOCKFIRE_NET_VIRTUAL_STAGE_H

#include "sim/sim.h"

lf_setup *stage_setup(lf_error *error);

/* Roughly a person: keys that are held for a while, and a mouse that moves in strokes. */
lf_input stage_input(uint64_t *random, lf_input before);

#endif
