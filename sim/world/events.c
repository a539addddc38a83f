#include "sim/world/events.h"

void event_emit(lf_world *world, lf_event event)
{
    if (world->event_count == world->event_capacity)
        return;
    event.tick = world->match->ticks;
    world->events[world->event_count++] = event;
}

uint32_t lf_world_event_count(const lf_world *world)
{
    return world->event_count;
}

const lf_event *lf_world_event(const lf_world *world, uint32_t index)
{
    return index < world->event_count ? &world->events[index] : NULL;
}
