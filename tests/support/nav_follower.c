#include "tests/support/nav_follower.h"

#include "sim/invariant.h"
#include "sim/load/nav_rider.h"
#include "sim/math/random.h"
#include "sim/world/rules.h"

#include <stdio.h>
#include <stdlib.h>

#define REACH MILLI(500)
#define LEAST_REACH MILLI(150)
#define BRAKING_DISTANCE FIX(1)
#define SHOVE_INTERVAL 100
#define SHOVE_TICKS 10

typedef struct follower {
    const lf_setup *setup;
    trip *journey;
    void *memory; /* a flow or a search */
    rider who;
    nav_waypoint next;
    fix16_t reach; /* of the waypoint */
    uint32_t renew_at;
    int32_t area;
} follower;

static lf_vec3 offset_to(const follower *agent, lf_vec3 point)
{
    return vec_flat(vec_sub(point, agent->who.body.position));
}

static void ask_the_way(follower *agent)
{
    const nav *mesh = agent->setup->nav;
    trip *journey = agent->journey;
    agent->area = nav_locate(mesh, agent->who.body.position, agent->area);
    nav_spot here = {agent->who.body.position, agent->area};
    uint32_t work = 0;
    agent->next = journey->by_flow
                      ? nav_flow_next(mesh, agent->memory, here, journey->to.position)
                      : nav_route_next(mesh, agent->memory, here, journey->to, UINT32_MAX, &work);
    agent->reach =
        fix16_clamp(vec_length(offset_to(agent, agent->next.point)) / 2, LEAST_REACH, REACH);
    if (agent->next.action != NAV_WALK)
        agent->reach = 0;
    agent->renew_at = journey->ticks + LF_TICK_RATE;
    journey->actions |= 1U << agent->next.action;
}

static void steer(follower *agent)
{
    const lf_rules *rules = agent->setup->rules;
    lf_vec3 offset = offset_to(agent, agent->next.point);
    bool slow = agent->next.careful &&
                (agent->next.action != NAV_WALK || vec_length(offset) < BRAKING_DISTANCE);
    lf_vec3 wish = vec_with_length(offset, slow ? NAV_CAREFUL_SPEED : rules->character.run_speed);
    mover *body = &agent->who.body;
    lf_vec3 change = vec_flat(vec_sub(wish, body->velocity));
    body->velocity =
        vec_add(body->velocity, vec_limit(change, per_tick(rules->character.acceleration)));
}

static bool is_hurt(const lf_setup *setup, lf_vec3 position, hull shape)
{
    const entity *found[VOLUME_CAPACITY];
    uint32_t count = volume_touching(setup, position, shape, found, VOLUME_CAPACITY);
    for (uint32_t i = 0; i < count; i++) {
        if (found[i]->type == ENTITY_HURT)
            return true;
    }
    uint32_t liquid = 0;
    return position.z < geometry_bounds(setup->geometry).min.z ||
           trace_touching(setup->geometry, position, shape, CONTENTS_LAVA | CONTENTS_SLIME, &liquid,
                          1) > 0;
}

/* Pushes it up against walls and off the mesh, but not over a ledge or into a volume. */
static void shove(follower *agent, const mover_limits *limits)
{
    int32_t yaw = (int32_t)random_below(&agent->journey->shoves, TURN);
    lf_vec3 push = vec_scale(angle_direction(yaw, 0), MILLI(60));
    agent->who.body.velocity = (lf_vec3){0, 0, 0};
    for (uint32_t tick = 0; tick < SHOVE_TICKS; tick++) {
        mover moved = agent->who.body;
        mover_step(agent->setup->geometry, limits, &moved, push);
        const entity *volume = NULL;
        if (!moved.grounded || is_hurt(agent->setup, moved.position, limits->shape) ||
            volume_touching(agent->setup, moved.position, limits->shape, &volume, 1) > 0)
            break;
        agent->who.body = moved;
    }
    agent->renew_at = 0;
}

static trip_outcome follow(follower *agent, uint32_t most_ticks)
{
    trip *journey = agent->journey;
    const mover_limits limits = rider_limits(agent->setup->rules);
    for (journey->ticks = 0; journey->ticks < most_ticks; journey->ticks++) {
        if (rider_has_footing(&agent->who)) {
            if (vec_within(agent->who.body.position, journey->to.position, REACH))
                return TRIP_ARRIVED;
            if (journey->shoves != 0 && journey->ticks % SHOVE_INTERVAL == 0)
                shove(agent, &limits);
            if (journey->ticks >= agent->renew_at ||
                vec_length(offset_to(agent, agent->next.point)) <= agent->reach)
                ask_the_way(agent);
            if (agent->next.action == NAV_NO_PATH)
                return TRIP_NO_PATH;
            steer(agent);
        } else {
            agent->renew_at = 0;
        }
        rider_step(agent->setup, &limits, &agent->who);
        if (is_hurt(agent->setup, agent->who.body.position, limits.shape))
            return TRIP_HURT;
    }
    return TRIP_LATE;
}

void follower_travel(const lf_setup *setup, trip *journey)
{
    const nav *mesh = setup->nav;
    nav_flow *flow = calloc(1, nav_flow_size(mesh));
    nav_search *search = calloc(1, nav_search_size(mesh));
    INVARIANT(flow != NULL && search != NULL);
    nav_flow_advance(mesh, flow, journey->to.area, UINT32_MAX);
    follower agent = {.setup = setup,
                      .journey = journey,
                      .memory = journey->by_flow ? (void *)flow : (void *)search,
                      .who = {.body = {.position = journey->from.position, .grounded = true}},
                      .area = journey->from.area};

    /* Half of a run's speed, and a quarter of a minute to spare. */
    uint32_t metres = (uint32_t)nav_flow_distance(mesh, flow, journey->from.area) / FIX_ONE;
    journey->outcome = follow(&agent, (metres / 3 + 15) * LF_TICK_RATE);
    journey->end = agent.who.body.position;
    free(flow);
    free(search);
}

nav_spot follower_random_spot(const lf_setup *setup, uint64_t *random)
{
    const nav *mesh = setup->nav;
    const mover_limits limits = rider_limits(setup->rules);
    for (;;) {
        int32_t index = (int32_t)random_below(random, nav_area_count(mesh));
        const nav_area *area = &nav_areas(mesh)[index];
        lf_vec3 point = area->box.min;
        point.x = random_between(random, area->box.min.x, area->box.max.x);
        point.y = random_between(random, area->box.min.y, area->box.max.y);
        bool arrived = false;
        nav_spot spot = nav_walk(mesh, (nav_spot){point, index}, point, &arrived);
        lf_vec3 settled = vec_raised(spot.position, MILLI(150));
        if ((area->flags & AREA_MAIN) && mover_settle(setup->geometry, limits.shape, &settled) &&
            vec_within(settled, spot.position, MILLI(250)))
            return (nav_spot){settled, index};
    }
}

static void print_point(const char *name, lf_vec3 point)
{
    fprintf(stderr, " %s %.2f %.2f %.2f", name, (double)point.x / FIX_ONE,
            (double)point.y / FIX_ONE, (double)point.z / FIX_ONE);
}

uint32_t follower_tour(const lf_setup *setup, uint64_t seed, uint32_t trips)
{
    static const char *const outcomes[TRIP_OUTCOME_COUNT] = {"arrived", "no path", "hurt", "late"};
    uint32_t failures = 0;
    for (uint32_t i = 0; i < trips; i++) {
        trip journey = {.by_flow = i % 2 == 0, .shoves = i % 4 < 2 ? 0 : i};
        journey.from = follower_random_spot(setup, &seed);
        journey.to = follower_random_spot(setup, &seed);
        follower_travel(setup, &journey);
        if (journey.outcome == TRIP_ARRIVED)
            continue;
        failures++;
        fprintf(stderr, "trip %u: %s,", (unsigned)i, outcomes[journey.outcome]);
        print_point("from", journey.from.position);
        print_point("to", journey.to.position);
        print_point("ended at", journey.end);
        fputc('\n', stderr);
    }
    return failures;
}
