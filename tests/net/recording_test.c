/* Replays of a session, made as a user of the public headers would make them. */
#include <stdlib.h>
#include <unistd.h>

#include "replay/replay.h"
#include "tests/net/party.h"

typedef struct tape {
    char path[32];
    lf_recorder *recorder;
    uint32_t resyncs;
} tape;

static void step_and_record(void *context, const network_node *node)
{
    tape *own = (tape *)context + node->index;
    const lf_world *world = lf_peer_world(node->peer);
    if (world == NULL)
        return;
    if (own->recorder == NULL) {
        *own = (tape){.path = "/tmp/lockfire-net-XXXXXX"};
        cr_assert_eq(close(mkstemp(own->path)), 0);
        own->recorder = lf_recorder_create(own->path, lf_peer_setup(node->peer), LF_CHECKSUMS_TICK,
                                           NULL, NULL, NULL);
        cr_assert_not_null(own->recorder);
    }
    if (lf_peer_resyncs(node->peer) != own->resyncs)
        lf_recorder_resync(own->recorder, world);
    own->resyncs = lf_peer_resyncs(node->peer);
    while (lf_peer_step(node->peer))
        lf_recorder_tick(own->recorder, lf_peer_inputs(node->peer), world);
}

static network *start_recorded(uint64_t seed, tape tapes[])
{
    network *net = party_network(seed, 60, 15);
    net->step = step_and_record;
    net->context = tapes;
    party_gather(net, 3);
    return net;
}

/* Closes the file, and returns its replay, which has verified. */
static lf_replay *finish(tape *own, const network_node *node)
{
    lf_error error = {0};
    cr_assert(lf_recorder_close(own->recorder, lf_peer_world(node->peer), &error));
    lf_replay *replay = lf_replay_open(own->path, &error);
    cr_assert_eq(unlink(own->path), 0);
    cr_assert(replay != NULL && lf_replay_verify(replay, NULL, &error), "%s", error.message);
    cr_assert_eq(lf_replay_end_tick(replay), network_ticks(node));
    return replay;
}

/* The tick of the first leave that playing it shows, or 0. */
static uint32_t leave_tick(const lf_replay *replay)
{
    lf_playback *playback = lf_playback_create(replay, NULL);
    const lf_world *world = lf_playback_world(playback);
    uint32_t tick = 0;
    while (tick == 0 && lf_playback_step(playback, NULL)) {
        for (uint32_t i = 0; i < lf_world_event_count(world); i++) {
            if (lf_world_event(world, i)->type == LF_EVENT_LEAVE)
                tick = lf_world_event(world, i)->tick;
        }
    }
    lf_playback_destroy(playback);
    return tick;
}

Test(recording, a_drop_at_any_offset_falls_on_one_tick_in_every_replay)
{
    for (uint32_t offset = 0; offset < 12; offset++) {
        tape tapes[4] = {0};
        network *net = start_recorded(offset, tapes);
        party_watch(net, 1);
        network_run(net, SECONDS(2) + offset * TICK_US * 5 / 4);
        net->nodes[offset % 3].crashed = true;
        network_run(net, SECONDS(3));
        cr_assert_eq(net->cut_count, 1);
        for (uint32_t i = 0; i < 4; i++) {
            lf_replay *replay = finish(&tapes[i], &net->nodes[i]);
            cr_assert_eq(leave_tick(replay), i == offset % 3 ? 0 : net->cuts[0].tick);
            lf_replay_destroy(replay);
        }
        party_end(net);
    }
}

Test(recording, a_replay_verifies_across_a_rejoin)
{
    tape tapes[3] = {0};
    network *net = start_recorded(1, tapes);
    network_partition(net, set_of(2), true);
    network_run(net, SECONDS(4));
    network_partition(net, set_of(2), false);
    network_run(net, SECONDS(4));
    party_expect_playing(net, first_nodes(3));
    for (uint32_t i = 0; i < 3; i++) {
        cr_assert_eq(lf_peer_resyncs(net->nodes[i].peer), i == 2);
        lf_replay_destroy(finish(&tapes[i], &net->nodes[i]));
    }
    party_end(net);
}
