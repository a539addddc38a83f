/* Two lockstep peers on a transport of our own: a function call that loses every tenth datagram.
 * Time is a counter, so ten seconds of play pass at once.
 *
 *     cc lockstep.c $(pkg-config --cflags --libs lockfire) -o lockstep && ./lockstep */
#include <inttypes.h>
#include <stdio.h>

#include <net/net.h>

#define TICKS (10 * LF_TICK_RATE)
#define POLL_US 4000
#define PATIENCE_US 60000000

/* An address means what the transport wants. Here its first byte counts the peers from 1. */
static const lf_address addresses[2] = {{{1}}, {{2}}};

static void carry(lf_peer *const peers[2], int from, uint64_t now, uint32_t *sent)
{
    lf_address to;
    uint8_t bytes[LF_MAX_DATAGRAM];
    for (size_t size; (size = lf_peer_send(peers[from], &to, bytes)) > 0;) {
        if (++*sent % 10 != 0)
            lf_peer_receive(peers[to.bytes[0] - 1], now, &addresses[from], bytes, size);
    }
}

/* Plays until both peers have a checksum for the last tick. */
static bool play(lf_peer *const peers[2], uint64_t checksums[2], lf_error *error)
{
    uint32_t sent = 0;
    for (uint64_t now = 0; now < PATIENCE_US; now += POLL_US) {
        for (int i = 0; i < 2; i++) {
            lf_input circling = {.forward = 127, .yaw = (uint16_t)(now / 100), .present = 1};
            lf_peer_update(peers[i], now, circling);
            while (lf_peer_step(peers[i])) {
                if (lf_world_ticks(lf_peer_world(peers[i])) == TICKS)
                    checksums[i] = lf_world_checksum(lf_peer_world(peers[i]));
            }
            carry(peers, i, now, &sent);
            if (lf_peer_status(peers[i], error) == LF_PEER_FAILED)
                return false;
        }
        if (checksums[0] != 0 && checksums[1] != 0)
            return true;
    }
    *error = (lf_error){LF_ERROR_NETWORK, "the match did not finish"};
    return false;
}

int main(void)
{
    lf_error error;
    lf_setup *setup = lf_setup_create(LF_MODE_WAVES, 1, NULL, NULL, &error);
    lf_peer *host = setup == NULL ? NULL : lf_peer_host(setup, 2, "secret", "Host", &error);
    lf_peer *guest = host == NULL ? NULL : lf_peer_join(&addresses[0], "secret", "Guest", &error);
    uint64_t checksums[2] = {0};
    bool played = guest != NULL && play((lf_peer *const[]){host, guest}, checksums, &error);
    if (played)
        printf("after %d ticks: host %016" PRIx64 ", guest %016" PRIx64 "\n", TICKS, checksums[0],
               checksums[1]);
    else
        fprintf(stderr, "%s\n", error.message);
    lf_peer_destroy(guest);
    lf_peer_destroy(host);
    lf_setup_destroy(setup);
    return played && checksums[0] == checksums[1] ? 0 : 1;
}
