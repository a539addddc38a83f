#include "sim/ai/low_walls.h"

#include "sim/ai/tactics.h"

#define END_MARGIN FIX(2)

bool low_wall_sweep(const thought *ai, int32_t elapsed, low_wall *wall)
{
    const lf_rules *rules = ai->rules;
    int32_t half = rules->marksman.sweep_time / 2;
    int32_t pitch = fix_muldiv(rules->marksman.sweep_angle, half - fix16_abs(elapsed - half), half);
    lf_vec3 eyes = actor_eyes(rules, ai->self);
    lf_vec3 end =
        vec_along(eyes, angle_direction(ai->self->yaw, -pitch), rules->marksman.sweep_range);
    trace ray = trace_hull(ai->world->setup->geometry, eyes, end, (hull){0, 0}, CONTENTS_COVER);
    *wall = (low_wall){ray.brush, ray.end};
    return ray.hit && !ray.start_solid;
}

actor *low_wall_watcher(const thought *ai, lf_vec3 spot)
{
    const lf_world *world = ai->world;
    lf_vec3 eyes = vec_raised(spot, eye_height(world->rules, true));
    for (uint32_t seat = 0; seat < LF_MAX_PLAYERS; seat++) {
        actor *watcher = seat_living(world, seat);
        if (watcher != NULL && teams_hostile(ai->self->team, watcher->team) &&
            trace_clear(world->setup->geometry, actor_eyes(world->rules, watcher), eyes))
            return watcher;
    }
    return NULL;
}

/* The nearest of the wall's hide points, and one that no player sees before any other. */
static bool marked_point(const thought *ai, const bounds *wall, nav_spot *spot)
{
    const places *level = ai->world->setup->places;
    int64_t least = INT64_MAX;
    for (uint32_t i = 0; i < level->hides.count; i++) {
        nav_spot hide = level->spots[level->hides.entities[i]];
        if (!vec_within(bounds_nearest(wall, hide.position), hide.position,
                        ai->rules->marksman.hide_range) ||
            !nav_reaches(ai->world->setup->nav, ai->self->area, hide.area))
            continue;
        int64_t cost = vec_square(vec_sub(hide.position, ai->self->position));
        if (low_wall_watcher(ai, hide.position) != NULL)
            cost += INT64_MAX / 2;
        if (cost < least) {
            least = cost;
            *spot = hide;
        }
    }
    return least != INT64_MAX;
}

/* The middle of a short wall. Along a long one, the place nearest to `point` that is well in from
 * the ends. */
static lf_vec3 middle_near(const bounds *wall, lf_vec3 point)
{
    lf_vec3 middle = bounds_centre(wall);
    lf_vec3 slack = {fix16_max(wall->max.x - middle.x - END_MARGIN, 0),
                     fix16_max(wall->max.y - middle.y - END_MARGIN, 0), 0};
    return bounds_nearest(&(bounds){vec_sub(middle, slack), vec_add(middle, slack)}, point);
}

static bool far_side(const thought *ai, const bounds *wall, lf_vec3 middle, nav_spot *spot)
{
    query_context context = tactics_context(ai);
    lf_vec3 away = vec_flat(vec_sub(middle, context.threat));
    /* With nobody about, the threat is whatever lies beyond the wall. */
    if (vec_equal(context.threat, ai->self->position))
        away = vec_scale(away, -FIX_ONE);
    fix16_t clearance = ai->rules->character.radius + ai->rules->marksman.wall_gap;
    lf_vec3 outside =
        vec_along(middle, vec_unit(away), vec_distance(wall->min, wall->max) / 2 + clearance);
    const geometry *space = ai->world->setup->geometry;
    trace face = trace_hull(space, outside, middle, (hull){0, 0}, CONTENTS_COVER);
    query_point point = {.spot.position = vec_along(face.end, vec_flat(face.normal), clearance)};
    point.spot.position.z = wall->min.z;
    if (!face.hit || face.start_solid || !query_find_ground(&context, &point))
        return false;
    *spot = point.spot;
    return true;
}

bool low_wall_hide_point(const thought *ai, const low_wall *wall, nav_spot *spot)
{
    bounds box = geometry_brush_bounds(ai->world->setup->geometry, wall->brush);
    return marked_point(ai, &box, spot) ||
           far_side(ai, &box, middle_near(&box, wall->point), spot) ||
           far_side(ai, &box, bounds_centre(&box), spot);
}
