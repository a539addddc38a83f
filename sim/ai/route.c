#include "sim/ai/route.h"

#include "sim/world/actors.h"

#define WAYPOINT_REACH MILLI(500)
#define LEAST_REACH MILLI(150)
/* A route is given up after this many renewals in a row at a standstill. */
#define STALL_LIMIT 4

void route_begin(route *way, nav_spot goal)
{
    *way = (route){.goal = goal.position, .goal_area = goal.area};
}

static lf_vec3 offset_to(const actor *body, lf_vec3 point)
{
    return vec_flat(vec_sub(point, body->position));
}

bool route_is_stale(const route *way, const actor *body, int32_t now)
{
    return way->renew_at <= now ||
           (way->action == NAV_WALK &&
            vec_square(offset_to(body, way->waypoint)) < fix_square(way->reach));
}

static void renew(route *way, const traveller *who)
{
    const lf_rules *rules = who->setup->rules;
    const actor *body = who->body;
    uint32_t work = 0;
    nav_waypoint next = who->flow != NULL
                            ? nav_flow_next(who->setup->nav, who->flow, actor_spot(body), way->goal)
                            : nav_route_next(who->setup->nav, who->search, actor_spot(body),
                                             (nav_spot){way->goal, way->goal_area},
                                             (uint32_t)rules->ai.path_budget, &work);
    bool stalled =
        way->action != NAV_NO_PATH && vec_within(body->velocity, (lf_vec3){0}, who->speed / 8);
    fix16_t most = body->kind == LF_KIND_TRACKER ? rules->tracker.reach : WAYPOINT_REACH;
    way->stalls = (uint8_t)(stalled ? fix16_min(way->stalls + 1, STALL_LIMIT) : 0);
    way->waypoint = next.point;
    way->action = (uint8_t)next.action;
    way->last = next.last;
    way->careful = next.careful;
    way->reach = fix16_clamp(vec_length(offset_to(body, next.point)) / 2, LEAST_REACH, most);
    way->renew_at = who->now + rules->ai.path_interval;
}

/* The speed from which it can still slow to `final` within `distance`. */
static fix16_t braking_speed(fix16_t top, fix16_t final, fix16_t braking, fix16_t distance)
{
    int64_t square = fix_square(final) + (int64_t)braking * fix16_max(distance, 0);
    return square >= fix_square(top) ? top : (fix16_t)wide_sqrt((uint64_t)square);
}

static fix16_t speed_for(const route *way, const traveller *who, fix16_t distance)
{
    const lf_rules *rules = who->setup->rules;
    bool rolls = who->body->kind == LF_KIND_TRACKER;
    fix16_t final = who->speed;
    if (way->action != NAV_WALK)
        return fix16_min(final, NAV_CAREFUL_SPEED);
    if (way->careful)
        final = fix16_min(final, NAV_CAREFUL_SPEED);
    if (rolls && !way->last)
        final = fix16_min(final, rules->tracker.corner_speed);
    if (who->stops && way->last)
        final = fix16_min(final, FIX_ONE);
    /* Half of what the body could do, which leaves slack for the time between thoughts. */
    fix16_t braking = rolls ? rules->tracker.acceleration : rules->character.acceleration / 2;
    return braking_speed(who->speed, final, braking, distance - way->reach);
}

steering route_steer(route *way, const traveller *who)
{
    const actor *body = who->body;
    steering result = {TRAVEL_MOVING, body->wish, who->now + TICK};
    if (!body->grounded) {
        /* A ride, a drop or a lift takes it where the route meant it to go. */
        way->renew_at = 0;
        result.wish = (lf_vec3){0};
        return result;
    }
    if (vec_square(offset_to(body, way->goal)) <= fix_square(who->arrival) &&
        fix16_abs(way->goal.z - body->position.z) < who->setup->rules->character.height)
        return (steering){TRAVEL_ARRIVED, {0}, NEVER};
    if (route_is_stale(way, body, who->now))
        renew(way, who);
    if (way->action == NAV_NO_PATH)
        return (steering){TRAVEL_STUCK, {0}, NEVER};

    lf_vec3 offset = offset_to(body, way->waypoint);
    fix16_t distance = vec_length(offset);
    fix16_t speed = speed_for(way, who, distance);
    if (way->stalls == STALL_LIMIT)
        result.status = TRAVEL_STUCK;
    result.wish =
        distance == 0 ? offset : vec_limit(vec_scale(offset, fix_div(speed, distance)), FIX(400));
    /* It looks again in time not to run past the waypoint. */
    fix16_t pace = fix16_max(speed, fix16_abs(body->velocity.x) + fix16_abs(body->velocity.y));
    if (way->action == NAV_WALK && pace == 0)
        result.again_at = NEVER;
    else if (way->action == NAV_WALK)
        result.again_at =
            who->now + fix16_min(fix_muldiv(distance - way->reach / 2, SECOND, pace), SECOND);
    return result;
}

uint32_t route_corners(const lf_setup *setup, nav_search *search, nav_spot from, nav_spot to,
                       lf_vec3 *corners, uint32_t capacity)
{
    uint32_t count = 0;
    uint32_t work = 0;
    for (bool ended = false; !ended && count < capacity;) {
        nav_waypoint next = nav_route_next(setup->nav, search, from, to,
                                           (uint32_t)setup->rules->ai.path_budget, &work);
        if (next.action == NAV_NO_PATH)
            break;
        corners[count++] = next.point;
        ended = next.last || next.action != NAV_WALK;
        from = (nav_spot){next.point, nav_locate(setup->nav, next.point, from.area)};
    }
    return count;
}
