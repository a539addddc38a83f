/* How two bodies that overlap come apart. Characters and trackers are upright cylinders, and a
 * crate is a box. */
#ifndef LOCKFIRE_SIM_PHYSICS_OVERLAP_H
#define LOCKFIRE_SIM_PHYSICS_OVERLAP_H

#include "sim/physics/crates.h"
#include "sim/world/actors.h"

/* The mass of a kind that holds its post: against anything else it does not give way. */
#define ANCHORED (1 << 20)

typedef struct solid {
    lf_vec3 position;
    hull shape;
    int32_t mass;
    uint32_t id;
    bool square;
} solid;

static inline solid solid_of(const lf_rules *rules, const actor *body)
{
    int32_t mass = rules->character.mass;
    if (body->kind == LF_KIND_TRACKER)
        mass = rules->tracker.mass;
    else if (body->kind == LF_KIND_CRATE)
        mass = rules->crate.mass;
    else if (body->kind == LF_KIND_DUMMY || body->kind == LF_KIND_SENTRY ||
             (body->kind == LF_KIND_GUARD && vec_is_zero(body->wish)))
        mass = ANCHORED;
    return (solid){body->position, actor_hull(rules, body), mass, body->id,
                   body->kind == LF_KIND_CRATE};
}

/* A quick first test, which errs towards true. */
static inline bool overlap_possible(lf_vec3 a, lf_vec3 b, fix16_t reach)
{
    return ((uint32_t)(a.x - b.x + reach) < 2 * (uint32_t)reach) &&
           ((uint32_t)(a.y - b.y + reach) < 2 * (uint32_t)reach);
}

/* The level offset that would take `a` clear of `b`, or zero if it is clear. */
lf_vec3 overlap_way_out(const solid *a, const solid *b);

/* The part of a way out that `a` goes; `b` goes the rest, the other way. */
lf_vec3 overlap_share(const solid *a, const solid *b, lf_vec3 way_out);

#endif
