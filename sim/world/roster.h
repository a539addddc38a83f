/* The actors, grouped by team, so that a horde looks only at its few enemies. It lives in scratch.
 * A walk visits the living, by team and then by ID. Nothing may spawn during one. */
#ifndef LOCKFIRE_SIM_WORLD_ROSTER_H
#define LOCKFIRE_SIM_WORLD_ROSTER_H

#include "sim/world/world.h"

typedef struct roster {
    bool known;
    uint32_t starts[TEAM_COUNT + 1];
    uint32_t indices[];
} roster;

typedef struct roster_walk {
    actor *actors;
    const uint32_t *at, *end;
    const uint32_t *gap, *after_gap; /* a stretch to leave out */
} roster_walk;

size_t roster_size(const lf_setup *setup);
void roster_forget(lf_world *world);

/* The members of every other team. */
roster_walk roster_enemies(lf_world *world, uint32_t team);

/* What that team's shots can hit: its enemies, the crates, and with friendly fire its own. */
roster_walk roster_targets(lf_world *world, uint32_t team);

roster_walk roster_team(lf_world *world, uint32_t team);

/* NULL at the end. */
static inline actor *roster_next(roster_walk *walk)
{
    for (;;) {
        if (walk->at == walk->gap)
            walk->at = walk->after_gap;
        if (walk->at >= walk->end)
            return NULL;
        actor *next = &walk->actors[*walk->at++];
        if (next->alive)
            return next;
    }
}

#endif
