#include "render/app/prediction.h"
#include "sim/view.h"
#include "tests/support/test_map.h"

#include <criterion/criterion.h>

enum {
    MATCH_TICKS = 300,
    TRIGGER_TICK = 60,
    RELEASE_TICK = 180,
    EVENT_TYPES = LF_EVENT_DROP + 1
};

/* A session in miniature: seat 0 is local and fires at a dummy, and seat 1 is far away. */
static struct {
    lf_setup *setup;
    lf_world *confirmed;
    prediction ahead;
    uint32_t sampled; /* how many ticks have their local input */
    uint32_t happened[EVENT_TYPES], shown[EVENT_TYPES];
    uint32_t first_shown_at[EVENT_TYPES]; /* a value of `sampled` */
    uint32_t worlds, jumps;
} peer;

static void take_world(void *context, const lf_world *world)
{
    (void)context, (void)world;
    peer.worlds++;
}

static void take_event(void *context, const lf_world *world, const lf_event *event)
{
    (void)context, (void)world;
    if (peer.shown[event->type]++ == 0)
        peer.first_shown_at[event->type] = peer.sampled;
}

static void jump(void *context, const lf_world *world)
{
    (void)context, (void)world;
    peer.jumps++;
}

static void start(void)
{
    test_map map = {0};
    map_room(&map, 15, 4);
    map_point_entity(&map, "info_player_coop", AT(0, 0, 1), NULL);
    map_point_entity(&map, "info_player_coop", AT(0, 5, 1), NULL);
    map_point_entity(&map, "npc_dummy", AT(4, 0, 1), "health=5000");
    lf_level *level = map_compile(&map);
    peer.setup = lf_setup_create(LF_MODE_SANDBOX, 1, NULL, level, NULL);
    lf_level_destroy(level);
    cr_assert_not_null(peer.setup);
    peer.confirmed = lf_world_create(peer.setup, NULL);
    peer.ahead = (prediction){.world = lf_world_create(peer.setup, NULL),
                              .sink = {take_world, take_event, jump, NULL}};
}

static void stop(void)
{
    lf_world_destroy(peer.ahead.world);
    lf_world_destroy(peer.confirmed);
    lf_setup_destroy(peer.setup);
}

TestSuite(prediction, .init = start, .fini = stop);

static lf_input local_input(uint32_t tick)
{
    bool firing = tick >= TRIGGER_TICK && tick < RELEASE_TICK;
    return (lf_input){
        .present = 1, .forward = firing ? 10 : 0, .buttons = firing ? LF_BUTTON_FIRE : 0};
}

/* Grenades in fits and starts, which repeating the last input always gets wrong. */
static lf_input remote_input(uint32_t tick)
{
    return (lf_input){.present = 1,
                      .weapon = LF_WEAPON_LAUNCHER,
                      .strafe = (int8_t)(tick / 7 % 2 ? 127 : -127),
                      .buttons = tick < RELEASE_TICK && tick / 5 % 2 ? LF_BUTTON_FIRE : 0};
}

static void confirm_up_to(uint32_t end)
{
    for (uint32_t tick = lf_world_ticks(peer.confirmed); tick < end; tick++) {
        lf_world_step(peer.confirmed,
                      (lf_input[LF_MAX_PLAYERS]){local_input(tick), remote_input(tick)});
        for (uint32_t i = 0; i < lf_world_event_count(peer.confirmed); i++) {
            const lf_event *event = lf_world_event(peer.confirmed, i);
            peer.happened[event->type]++;
            prediction_confirm(&peer.ahead, peer.confirmed, event);
        }
    }
}

/* One frame, in which one more input is sampled and the confirmed world is `lag` ticks behind. */
static void frame(uint32_t lag)
{
    static session_frame pending;
    peer.sampled++;
    confirm_up_to(peer.sampled > lag ? peer.sampled - lag : 0);
    uint32_t known = lf_world_ticks(peer.confirmed);
    pending = (session_frame){.seat = 0, .pending_count = peer.sampled - known};
    for (uint32_t row = 0; row < pending.pending_count; row++) {
        pending.pending[row][0] = local_input(known + row);
        pending.pending[row][1] = remote_input(known > 0 ? known - 1 : 0);
    }
    prediction_update(&peer.ahead, peer.confirmed, &pending);
}

static lf_vec3 own_position(const lf_world *world)
{
    actor_view own;
    cr_assert(view_find_actor(world, view_player(world, 0).actor, &own));
    return own.position;
}

Test(prediction, own_movement_and_shots_show_in_the_frame_of_their_input)
{
    while (peer.sampled < TRIGGER_TICK)
        frame(30);
    int32_t before = own_position(peer.ahead.world).x;
    cr_assert_eq(peer.shown[LF_EVENT_IMPACT], 0);
    frame(30);
    cr_assert_gt(own_position(peer.ahead.world).x, before);
    cr_assert_eq(own_position(peer.confirmed).x, before);
    cr_assert_eq(peer.shown[LF_EVENT_IMPACT], 1);
}

Test(prediction, damage_waits_for_its_confirmation)
{
    while (peer.sampled < RELEASE_TICK)
        frame(12);
    cr_assert_eq(peer.first_shown_at[LF_EVENT_DAMAGE], TRIGGER_TICK + 1 + 12);
}

Test(prediction, every_effect_shows_once_while_the_lag_swings)
{
    while (peer.sampled < MATCH_TICKS)
        frame(peer.sampled * 7 % 23);
    frame(0);
    cr_assert_geq(peer.happened[LF_EVENT_SHOT], 20);
    cr_assert_geq(peer.happened[LF_EVENT_EXPLOSION], 1);
    for (size_t type = 0; type < EVENT_TYPES; type++)
        cr_expect_eq(peer.shown[type], peer.happened[type], "%s: shown %u times for %u",
                     lf_event_name((lf_event_type)type), peer.shown[type], peer.happened[type]);
    cr_assert_eq(peer.worlds, peer.sampled - 1);
    cr_assert_eq(peer.jumps, 1);
    cr_assert_eq(lf_world_checksum(peer.ahead.world), lf_world_checksum(peer.confirmed));
}

Test(prediction, after_a_long_gap_the_picture_cuts)
{
    frame(5);
    uint32_t worlds = peer.worlds;
    peer.sampled = MATCH_TICKS;
    frame(5);
    cr_assert_eq(peer.jumps, 2);
    cr_assert_eq(peer.worlds - worlds, 5);
}
