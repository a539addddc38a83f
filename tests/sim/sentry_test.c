/* The sentry. */
#include <criterion/criterion.h>

#include "tests/support/scene.h"

#define POST AT(15, 0, 0)

static void add_sentry(void)
{
    scene_room(20);
    scene_place("npc_sentry", POST, "angle=180");
}

TestSuite(sentry, .init = add_sentry, .fini = scene_end);

/* The sentry sees player 0, and then player 1 joins nearer to it, as actor 3. */
static void start_with_two_players(void)
{
    scene_place("info_player_start", AT(12, 1, 0), NULL);
    scene_start(LF_MODE_SANDBOX, "sentry.damage=0 match.respawn=60");
    here.inputs[1].present = 1;
    scene_run(30);
}

Test(sentry, it_is_idle_until_a_player_walks_within_30_m)
{
    scene_place("info_player_coop", AT(-18, 0, 0), NULL);
    scene_place("npc_dummy", AT(10, 3, 0), "team=1");
    scene_start(LF_MODE_SANDBOX, NULL);
    here.inputs[0].forward = 127;
    scene_await(120, "shot actor=2");
    EXPECT_BETWEEN(flat_distance(scene_actor(1).position, POST), 30 - 4 / 60.0, 30);
    EXPECT_TEXT(scene_story("ai"), "idle combat");
}

Test(sentry, it_turns_to_follow_and_never_moves)
{
    scene_start(LF_MODE_SANDBOX, "damage.scale=0");
    here.inputs[0].strafe = 127;
    scene_run(230);
    double bearing = degrees_of(angle_yaw_of(vec_sub(scene_actor(1).position, POST)));
    EXPECT_NEAR(bearing, -135, 2);
    EXPECT_NEAR(degrees_of(scene_actor(2).yaw), bearing, 0.5);
    EXPECT_EQUAL(flat_distance(scene_actor(2).position, POST), 0);
}

Test(sentry, it_fires_without_pause_while_it_has_ammunition)
{
    scene_start(LF_MODE_SANDBOX, "damage.scale=0");
    scene_run(800);
    for (uint32_t i = 0; i < 60; i++)
        EXPECT_EQUAL(scene_event(i, "shot").tick, 10 * i);
    EXPECT_EQUAL(scene_event(60, "shot").tick, 590 + 180);
}

Test(sentry, it_keeps_its_first_target_though_a_nearer_one_shoots_it)
{
    start_with_two_players();
    scene_shoot(1, vec_raised(POST, METRES(1.1)));
    scene_run(300);
    EXPECT_EQUAL(scene_count("damage actor=3 target=2"), 1);
    EXPECT_EQUAL(scene_actor(2).target, 1);
    EXPECT_TEXT(scene_story("ai"), "combat");
}

Test(sentry, it_lets_go_of_a_target_who_dies_or_leaves_and_takes_the_next)
{
    start_with_two_players();
    scene_poke(1, "health", "0");
    scene_run(2);
    EXPECT_EQUAL(scene_actor(2).target, 3);
    here.inputs[1].present = 0;
    scene_await(1, "ai idle");
    EXPECT_TEXT(scene_story("ai"), "combat idle combat idle");
    scene_forget();
    scene_run(120);
    EXPECT_EQUAL(scene_count("shot"), 0);
}

Test(sentry, a_players_fatal_shot_lands_before_its_own_on_the_same_tick)
{
    scene_start(LF_MODE_SANDBOX, NO_SPREAD "sentry.health=25 sentry.damage=0");
    scene_run(9);
    scene_shoot(0, vec_raised(POST, METRES(1.1)));
    EXPECT_EQUAL(scene_event(0, "kill target=2").tick, 10);
    EXPECT_EQUAL(scene_count("shot actor=2"), 1);
}

Test(sentry, it_lets_go_after_3_s_out_of_sight)
{
    scene_wall(AT(1, -5, 0), AT(1.2, 5, 1.2));
    scene_start(LF_MODE_SANDBOX, "damage.scale=0");
    here.inputs[0].buttons = LF_BUTTON_CROUCH;
    scene_run(170);
    here.inputs[0].buttons = 0;
    scene_run(1);
    uint32_t glimpse = scene_tick();
    here.inputs[0].buttons = LF_BUTTON_CROUCH;
    EXPECT_EQUAL(scene_await(300, "ai").tick, glimpse + 180);
    EXPECT_TEXT(scene_story("ai"), "combat idle");
}
