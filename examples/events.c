/* Steps a world, with a bot in the first seat, and prints what happens in its first minute.
 *
 *     cc events.c $(pkg-config --cflags --libs lockfire) -o events && ./events */
#include <inttypes.h>
#include <stdio.h>

#include <sim/sim.h>

static void print_events(const lf_world *world)
{
    for (uint32_t i = 0; i < lf_world_event_count(world); i++) {
        const lf_event *event = lf_world_event(world, i);
        if (event->type == LF_EVENT_WAVE)
            printf("tick %" PRIu32 ": wave %" PRIu32 " is %s\n", event->tick, event->number,
                   event->detail);
        else if (event->type == LF_EVENT_KILL)
            printf("tick %" PRIu32 ": actor %" PRIu32 " killed a %s\n", event->tick, event->actor,
                   lf_kind_name(event->kind));
    }
}

int main(void)
{
    lf_error error;
    lf_setup *setup = lf_setup_create(LF_MODE_WAVES, 1, NULL, NULL, &error);
    lf_world *world = setup == NULL ? NULL : lf_world_create(setup, &error);
    lf_autopilot *bot = world == NULL ? NULL : lf_autopilot_create(setup, 0, &error);
    int status = bot == NULL;
    if (status == 0) {
        while (lf_world_ticks(world) < 60 * LF_TICK_RATE && !lf_world_finished(world)) {
            const lf_input inputs[LF_MAX_PLAYERS] = {lf_autopilot_input(bot, world)};
            lf_world_step(world, inputs);
            print_events(world);
        }
        printf("checksum %016" PRIx64 "\n", lf_world_checksum(world));
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    lf_autopilot_destroy(bot);
    lf_world_destroy(world);
    lf_setup_destroy(setup);
    return status;
}
