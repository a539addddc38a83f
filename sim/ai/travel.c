#include "sim/ai/travel.h"

#include "sim/ai/flows.h"

/* A flow field's goal lags behind its player, so from this near a chaser finds its own way. */
#define CLOSE_CHASE FIX(6)
/* A chaser asks the way again after the time that it takes to cover this share of the gap. */
#define CHASE_SHARE 2
/* A chaser presses no further once the gap between the bodies is this small. */
#define TOUCHING MILLI(50)

void travel_to(thought *ai, nav_spot goal)
{
    route_begin(&ai->mind->route, goal);
}

void travel_to_point(thought *ai, lf_vec3 point)
{
    travel_to(ai, (nav_spot){point, nav_locate(ai->world->setup->nav, point, NO_AREA)});
}

/* Rides are made for a character's grip, so a tracker that comes down from one skids as hard. */
static bool skid(thought *ai)
{
    actor *self = ai->self;
    const route *way = &ai->mind->route;
    if (way->action != NAV_ENTER || way->renew_at != 0 || self->kind != LF_KIND_TRACKER ||
        !self->grounded || vec_within(self->velocity, (lf_vec3){0}, NAV_CAREFUL_SPEED))
        return false;
    fix16_t grip = ai->rules->character.acceleration - ai->rules->tracker.acceleration;
    lf_vec3 lost = vec_limit(self->velocity, per_tick(fix16_max(grip, 0)));
    self->velocity = vec_sub(self->velocity, lost);
    self->wish = (lf_vec3){0};
    thought_wake_at(ai, ai->now + TICK);
    return true;
}

static travel_status steer(thought *ai, traveller who)
{
    if (skid(ai))
        return TRAVEL_MOVING;
    who.setup = ai->world->setup;
    who.search = ai->world->scratch.search;
    who.body = ai->self;
    who.now = ai->now;
    steering result = route_steer(&ai->mind->route, &who);
    ai->self->wish = result.wish;
    thought_wake_at(ai, result.again_at);
    return result.status;
}

travel_status travel_on(thought *ai, fix16_t speed, fix16_t arrival)
{
    return steer(ai, (traveller){.speed = speed, .arrival = arrival, .stops = true});
}

static const nav_flow *flow_towards(thought *ai, const actor *quarry)
{
    const player *record = seat_player(ai->world, quarry->seat);
    const nav *mesh = ai->world->setup->nav;
    if (record == NULL || vec_within(ai->self->position, quarry->position, CLOSE_CHASE) ||
        ai->self->area == record->flow_goal || ai->self->area == quarry->area ||
        !nav_reaches(mesh, ai->self->area, quarry->area))
        return NULL;
    return flows_towards(ai->world, (uint32_t)quarry->seat);
}

travel_status travel_after(thought *ai, const actor *quarry, fix16_t speed)
{
    route *way = &ai->mind->route;
    traveller who = {.speed = speed, .arrival = 2 * ai->rules->character.radius + TOUCHING};
    if (!route_is_stale(ai->rules, way, ai->self, ai->now) || !ai->self->grounded)
        return steer(ai, who);
    way->goal = quarry->position;
    way->goal_area = quarry->area;
    who.flow = flow_towards(ai, quarry);
    travel_status status = steer(ai, who);
    lf_vec3 gap = vec_sub(quarry->position, ai->self->position);
    int32_t soon = fix_muldiv(fix16_abs(gap.x) + fix16_abs(gap.y), SECOND / CHASE_SHARE, speed);
    if (way->last && soon < way->renew_at - ai->now)
        way->renew_at = ai->now + fix16_max(soon, 2 * ai->rules->ai.think_interval * TICK);
    return status;
}

void travel_stop(thought *ai)
{
    ai->self->wish = (lf_vec3){0};
    ai->mind->route.action = NAV_NO_PATH;
    ai->mind->route.renew_at = 0;
    ai->mind->route.stalls = 0;
}

void travel_face_ahead(thought *ai)
{
    if (!vec_is_zero(ai->self->wish))
        ai->self->wish_yaw = angle_yaw_of(ai->self->wish);
    ai->self->pitch = 0;
}
