/* How two bodies that overlap come apart. Characters and trackers are upright cylinders, and a
 * crate is a box. It is all inline, since a crowd has thousands of such pairs. */
#ifndef LOCKFIRE_SIM_PHYSICS_OVERLAP_H
#define LOCKFIRE_SIM_PHYSICS_OVERLAP_H

#include "sim/physics/crates.h"
#include "sim/world/actors.h"

/* The mass of a kind that holds its post: against anything else it does not give way. */
#define ANCHORED (1 << 15)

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

/* Turns between the ways out of successive IDs: the golden angle, which never repeats. */
#define SCATTER 25032

static inline lf_vec3 out_of_box(lf_vec3 apart, fix16_t reach)
{
    fix16_t depth_x = reach - fix16_abs(apart.x);
    fix16_t depth_y = reach - fix16_abs(apart.y);
    if (depth_x <= 0 || depth_y <= 0)
        return (lf_vec3){0};
    if (depth_x <= depth_y)
        return (lf_vec3){apart.x < 0 ? -depth_x : depth_x, 0, 0};
    return (lf_vec3){0, apart.y < 0 ? -depth_y : depth_y, 0};
}

static inline lf_vec3 out_of_cylinder(lf_vec3 apart, fix16_t reach)
{
    inverse_root root = wide_rough_inverse_root((uint64_t)vec_square(apart));
    int64_t ratio = (int64_t)(((uint64_t)reach * root.value) >> (46 - root.shift)); /* Q48.16 */
    int64_t growth = ratio > FIX_ONE ? ratio - FIX_ONE : 0;
    return (lf_vec3){(fix16_t)(apart.x * growth / FIX_ONE), (fix16_t)(apart.y * growth / FIX_ONE),
                     0};
}

/* The level offset that would take `a` clear of `b`, or zero if it is clear. */
static inline lf_vec3 overlap_way_out(const solid *a, const solid *b)
{
    if (a->position.z + CRATE_LEDGE >= b->position.z + b->shape.height ||
        b->position.z + CRATE_LEDGE >= a->position.z + a->shape.height)
        return (lf_vec3){0};
    fix16_t reach = a->shape.radius + b->shape.radius;
    lf_vec3 apart = vec_flat(vec_sub(a->position, b->position));
    if (vec_is_zero(apart)) {
        lf_vec3 away = angle_direction((int32_t)((a->id + b->id) * SCATTER % TURN), 0);
        apart = vec_scale(away, a->id < b->id ? FIX_ONE / 256 : -FIX_ONE / 256);
    }
    return a->square || b->square ? out_of_box(apart, reach) : out_of_cylinder(apart, reach);
}

/* The part of a way out that `a` goes; `b` goes the rest, the other way. */
static inline lf_vec3 overlap_share(const solid *a, const solid *b, lf_vec3 way_out)
{
    if ((a->mass == ANCHORED) != (b->mass == ANCHORED))
        return a->mass == ANCHORED ? (lf_vec3){0} : way_out;
    int64_t share = (uint32_t)b->mass * FIX_ONE / (uint32_t)(a->mass + b->mass);
    return (lf_vec3){(fix16_t)(way_out.x * share / FIX_ONE), (fix16_t)(way_out.y * share / FIX_ONE),
                     0};
}

#endif
