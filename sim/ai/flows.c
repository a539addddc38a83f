#include "sim/ai/flows.h"

#include "sim/world/actors.h"

#include <stdalign.h>

/* Enough for every seat's present goal and its next. */
#define FLOW_COUNT (2 * LF_MAX_PLAYERS)

typedef struct flow_cache {
    int32_t goals[FLOW_COUNT]; /* plus 1, so that 0 is none */
    bool complete[FLOW_COUNT];
    bool wanted[LF_MAX_PLAYERS]; /* somebody follows this seat's field, so prepare its next */
    size_t stride;
    alignas(max_align_t) uint8_t fields[];
} flow_cache;

static size_t field_stride(const lf_setup *setup)
{
    return (nav_flow_size(setup->nav) / alignof(max_align_t) + 1) * alignof(max_align_t);
}

size_t flows_size(const lf_setup *setup)
{
    return sizeof(flow_cache) + FLOW_COUNT * field_stride(setup);
}

static bool is_needed(const lf_world *world, int32_t goal)
{
    for (uint32_t seat = 0; goal != NO_AREA && seat < LF_MAX_PLAYERS; seat++) {
        if (world->players[seat].flow_goal == goal || world->players[seat].next_flow_goal == goal)
            return true;
    }
    return false;
}

/* Works on the field for a goal that some seat needs. */
static const nav_flow *advance(lf_world *world, int32_t goal, uint32_t budget)
{
    flow_cache *cache = world->scratch.flows;
    uint32_t slot = 0;
    while (slot < FLOW_COUNT && cache->goals[slot] != goal + 1)
        slot++;
    if (slot == FLOW_COUNT) {
        for (slot = 0; is_needed(world, cache->goals[slot] - 1);)
            slot++;
        cache->goals[slot] = goal + 1;
        cache->complete[slot] = false;
        cache->stride = field_stride(world->setup);
    }
    nav_flow *flow = (nav_flow *)(void *)(cache->fields + slot * cache->stride);
    if (!cache->complete[slot])
        cache->complete[slot] = nav_flow_advance(world->setup->nav, flow, goal, budget);
    return flow;
}

const nav_flow *flows_towards(lf_world *world, uint32_t seat)
{
    int32_t goal = world->players[seat].flow_goal;
    if (goal == NO_AREA || !world_is_crowded(world))
        return NULL;
    world->scratch.flows->wanted[seat] = true;
    return advance(world, goal, UINT32_MAX);
}

void flows_follow_players(lf_world *world)
{
    int32_t interval = world->rules->ai.flow_interval;
    for (uint32_t seat = 0; seat < LF_MAX_PLAYERS; seat++) {
        player *record = &world->players[seat];
        const actor *body = seat_living(world, seat);
        if (body != NULL && record->flow_at <= world_now(world)) {
            record->flow_goal = record->next_flow_goal;
            if (body->area != NO_AREA)
                record->next_flow_goal = body->area;
            record->flow_at = world_now(world) + interval;
            world->scratch.flows->wanted[seat] = false;
        }
        if (world->scratch.flows->wanted[seat] && record->next_flow_goal != NO_AREA) {
            uint32_t share = 2 * nav_area_count(world->setup->nav) / (uint32_t)(interval / TICK);
            advance(world, record->next_flow_goal, share + 1);
        }
    }
}
