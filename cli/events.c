#include "cli/event_output.h"
#include "cli/replay_file.h"

static void print_events(const lf_world *world, bool json)
{
    for (uint32_t i = 0; i < lf_world_event_count(world); i++) {
        if (json)
            print_json(event_json(lf_world_event(world, i)));
        else
            event_print(lf_world_event(world, i));
    }
}

static int list_events(const arguments *given, const lf_replay *replay)
{
    tick_range range;
    lf_error error;
    if (!range_for_listing(given, replay, &range, &error))
        return fail(&error);
    bool json = option_given(given, "json");
    runner run;
    bool fine = runner_start(&run, replay, NULL, progress_named("Simulating"), &error) &&
                runner_run_until(&run, range.from, &error);
    while (fine && runner_next_tick(&run) <= range.to && !output_closed()) {
        fine = runner_step(&run, &error);
        if (fine)
            print_events(run.world, json);
    }
    warn_of_divergence(&run);
    runner_free(&run);
    return fine ? replay_status(replay, NULL) : fail(&error);
}

static int run_events(const arguments *given)
{
    return with_replay(given, list_events);
}

const command events_command = {
    .name = "events",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Print a replay's timeline",
    .description =
        "Simulates a replay and prints what happens, one event a line: spawns, shots, damage, "
        "kills, waves and the rest. With --json each line is an object, and nothing is rounded. "
        "Numbers are in metres, "
        "seconds and degrees, and actors go by their IDs.",
    .options = {range_options, json_options},
    .examples = {"lockfire events match.lfr --from 300 --to 600",
                 "lockfire events match.lfr --json"},
    .run = run_events,
};
