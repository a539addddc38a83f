/* Plays a replay, and adds up each weapon's shots and hits.
 *
 *     cc statistics.c $(pkg-config --cflags --libs lockfire) -o statistics
 *     ./statistics match.lfr */
#include <inttypes.h>
#include <stdio.h>

#include <replay/replay.h>

typedef struct tally {
    uint32_t shots[LF_WEAPON_PEBBLE + 1], hits[LF_WEAPON_PEBBLE + 1];
    uint32_t kills;
} tally;

static void count_events(tally *counts, const lf_world *world)
{
    for (uint32_t i = 0; i < lf_world_event_count(world); i++) {
        const lf_event *event = lf_world_event(world, i);
        if (event->weapon > LF_WEAPON_PEBBLE) /* one from a later version */
            continue;
        counts->shots[event->weapon] += event->type == LF_EVENT_SHOT;
        counts->hits[event->weapon] += event->type == LF_EVENT_IMPACT && event->target != 0;
        counts->kills += event->type == LF_EVENT_KILL;
    }
}

static bool count_replay(tally *counts, const lf_replay *replay, lf_error *error)
{
    lf_playback *playback = lf_playback_create(replay, error);
    bool fine = playback != NULL;
    while (fine && !lf_playback_finished(playback)) {
        fine = lf_playback_step(playback, error);
        count_events(counts, lf_playback_world(playback));
    }
    lf_playback_destroy(playback);
    return fine;
}

int main(int argc, char **argv)
{
    lf_error error = {LF_ERROR_ARGUMENT, "usage: statistics FILE.lfr"};
    tally counts = {0};
    lf_replay *replay = argc == 2 ? lf_replay_open(argv[1], &error) : NULL;
    bool fine =
        replay != NULL && lf_replay_whole(replay, &error) && count_replay(&counts, replay, &error);
    lf_replay_destroy(replay);
    if (!fine) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    for (lf_weapon weapon = LF_WEAPON_RIFLE; weapon <= LF_WEAPON_PEBBLE; weapon++)
        printf("%-8s %6" PRIu32 " shots %6" PRIu32 " hits\n", lf_weapon_name(weapon),
               counts.shots[weapon], counts.hits[weapon]);
    printf("%" PRIu32 " kills\n", counts.kills);
    return 0;
}
