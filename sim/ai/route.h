/* Following a route, one corner at a time. It writes only to the route, so the autopilot uses it
 * from outside the step as the AI does inside. */
#ifndef LOCKFIRE_SIM_AI_ROUTE_H
#define LOCKFIRE_SIM_AI_ROUTE_H

#include "sim/world/world.h"

typedef enum travel_status {
    TRAVEL_MOVING,
    TRAVEL_ARRIVED,
    TRAVEL_STUCK /* there is no path, or it gets nowhere */
} travel_status;

typedef struct traveller {
    const lf_setup *setup;
    nav_search *search;
    const nav_flow *flow; /* towards the goal, or NULL to search */
    const actor *body;
    int32_t now;
    fix16_t speed;
    fix16_t arrival; /* the goal is reached within this */
    bool stops;      /* it slows down for the goal */
} traveller;

typedef struct steering {
    travel_status status;
    lf_vec3 wish;
    int32_t again_at; /* when to steer next, at the latest */
} steering;

void route_begin(route *way, nav_spot goal);

/* Whether the next `route_steer` will ask navigation the way. */
bool route_is_stale(const lf_rules *rules, const route *way, const actor *body, int32_t now);

steering route_steer(route *way, const traveller *who);

/* Lists a path's corners, as far as its goal or its first drop or ride. Returns how many. */
uint32_t route_corners(const lf_setup *setup, nav_search *search, nav_spot from, nav_spot to,
                       lf_vec3 *corners, uint32_t capacity);

#endif
