#include "replay/finding.h"

#include <stdlib.h>
#include <string.h>

#include "sim/view.h"

finding finding_start(void)
{
    return (finding){.tick = NO_TICK, .suspect_from = NO_TICK};
}

void finding_free(finding *found)
{
    field_changes_free(&found->fields);
}

const char *finding_cause_name(cause which)
{
    static const char *const names[] = {"none", "setup", "inputs", "state"};
    return names[which];
}

static void forget_oldest_event(finding *found)
{
    found->event_count--;
    memmove(found->events, found->events + 1, found->event_count * sizeof found->events[0]);
}

void finding_note_events(finding *found, const lf_world *world)
{
    while (found->event_count > 0 && found->events[0].tick + LF_TICK_RATE < lf_world_ticks(world))
        forget_oldest_event(found);
    for (uint32_t i = 0; i < lf_world_event_count(world); i++) {
        if (found->event_count == FINDING_MAX_EVENTS)
            forget_oldest_event(found);
        found->events[found->event_count++] = *lf_world_event(world, i);
    }
}

void finding_note_actor(finding *found, const lf_world *world)
{
    static const char prefix[] = "actor[";
    if (found->fields.count == 0 ||
        strncmp(found->fields.items[0].path, prefix, strlen(prefix)) != 0)
        return;
    found->actor = (uint32_t)strtoul(found->fields.items[0].path + strlen(prefix), NULL, 10);
    actor_view actor;
    if (view_find_actor(world, found->actor, &actor))
        found->kind = lf_kind_name(actor.kind);
}

bool finding_approach(finding *found, runner *run, lf_error *error)
{
    while (runner_next_tick(run) < found->tick) {
        if (!runner_step(run, error))
            return false;
        finding_note_events(found, run->world);
    }
    return runner_begin_tick(run, error);
}
