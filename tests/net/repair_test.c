/* Desyncs: all report the exact tick, keep their evidence, and the minority is repaired. */
#include "tests/net/party.h"

static uint32_t poke_soon(network_node *node)
{
    node->poke_tick = network_ticks(node) + 20;
    return node->poke_tick;
}

/* `repaired` is the set of nodes that must have loaded one snapshot more than `loads` says. */
static void expect_repair(network *net, uint32_t tick, uint32_t repaired, uint32_t joined_late)
{
    network_run(net, SECONDS(3));
    party_expect_playing(net, first_nodes(net->node_count));
    uint32_t probe = network_ticks(&net->nodes[0]) - 30;
    for (const network_node *node = net->nodes; node < net->nodes + net->node_count; node++) {
        uint32_t reported = 0;
        cr_assert_eq(lf_peer_desyncs(node->peer, &reported), 1);
        cr_assert(reported == tick && node->desync_tick == tick && node->evidence_size > 0);
        cr_assert_eq(node->loads,
                     (uint32_t)set_has(repaired, node->index) + set_has(joined_late, node->index));
        cr_assert_eq(ledger_at(&node->book, probe)->checksum,
                     ledger_at(&net->nodes[0].book, probe)->checksum);
    }
    cr_assert(network_agrees(net, false, NULL));
    cr_assert_not(network_agrees(net, true, NULL));
    cr_assert_eq(net->cut_count, 0);
    network_destroy(net);
}

Test(repair, any_one_of_four_is_repaired_under_loss_the_host_too)
{
    for (uint32_t poked = 0; poked < 4; poked++) {
        network *net = party_start(poked, 4, 150, 20);
        expect_repair(net, poke_soon(&net->nodes[poked]), set_of(poked), 0);
    }
}

Test(repair, a_repair_stalls_nobody)
{
    network *net = party_start(1, 3, 100, 0);
    uint32_t tick = poke_soon(&net->nodes[1]);
    network_run(net, SECONDS(2));
    cr_assert_eq(report_of(&net->nodes[0]).stalled_ticks, 0);
    expect_repair(net, tick, set_of(1), 0);
}

Test(repair, of_two_players_the_lower_seat_is_right)
{
    network *net = party_start(1, 2, 50, 5);
    expect_repair(net, poke_soon(&net->nodes[0]), set_of(1), 0);
}

Test(repair, a_spectator_is_repaired_and_has_no_vote)
{
    network *net = party_start(1, 1, 50, 5);
    network_node *watcher = party_watch(net, 0);
    network_run(net, SECONDS(2));
    expect_repair(net, poke_soon(watcher), set_of(1), set_of(1));
}

Test(repair, those_who_never_hear_the_odd_one_keep_evidence_too)
{
    network *net = party_start(1, 4, 100, 5);
    for (uint32_t i = 0; i < 2; i++)
        net->paths[i][3].cut = net->paths[3][i].cut = true;
    network_run(net, SECONDS(2));
    expect_repair(net, poke_soon(&net->nodes[3]), set_of(3), 0);
}

Test(repair, a_desync_on_the_last_tick_is_still_found)
{
    network *net = party_network(1, 100, 5);
    peer_options options = network_options(net, NULL);
    options.players = 3;
    options.ticks = 120;
    party_add(net, &options);
    party_join(net, 0);
    party_join(net, 0)->poke_tick = 119;
    network_run(net, SECONDS(8));
    for (const network_node *node = net->nodes; node < net->nodes + 3; node++) {
        cr_assert(report_of(node).over && node->desync_tick == 119);
        cr_assert_eq(report_of(node).checksum, report_of(&net->nodes[0]).checksum);
    }
    network_destroy(net);
}
