/* The team bot. */
#include <criterion/criterion.h>

#include "tests/support/scene.h"

#include <stdlib.h>

static void add_room(void)
{
    scene_room(20);
}

TestSuite(trooper, .init = add_room, .fini = scene_end);

static void start_with_enemy(const char *rules)
{
    scene_place("npc_trooper", AT(19, 0, 0), "angle=180");
    scene_start(LF_MODE_SANDBOX, rules);
}

/* A friendly trooper must stop at each of the three points, and never twice running at one. */
static void expect_tour(const char *classname, lf_vec3 third)
{
    const lf_vec3 points[] = {AT(10, 0, 0), AT(-10, 5, 0), third};
    scene_place(classname, points[0], NULL);
    scene_place(classname, points[1], NULL);
    scene_place("npc_trooper", AT(5, 5, 0), "team=1");
    scene_start(LF_MODE_SANDBOX, NULL);
    scene_move(1, AT(-19, 19, 0));
    uint32_t visited = 0;
    uint32_t last = 0;
    for (uint32_t stop = 0; stop < 12; stop++) {
        lf_vec3 halt = scene_await(900, "ai holding").position;
        uint32_t at = 0;
        for (uint32_t i = 0; i < 3; i++)
            at |= (uint32_t)(flat_distance(halt, points[i]) <= 1.2) << i;
        cr_expect(at != 0 && at != last);
        visited |= last = at;
    }
    EXPECT_EQUAL(visited, 7);
    EXPECT_EQUAL(scene_count("ai roaming"), 12);
    EXPECT_EQUAL(scene_count("shot") + scene_count("callout"), 0);
}

Test(trooper, it_tours_the_points_of_interest)
{
    scene_place("info_poi", AT(0, -10, 0), NULL);
    expect_tour("info_poi", AT(0, -10, 0));
}

Test(trooper, with_none_it_tours_the_spawn_points)
{
    expect_tour("info_player_deathmatch", AT(0, 0, 0));
}

Test(trooper, on_arrival_it_shuffles_crouches_and_stands)
{
    scene_place("info_poi", AT(10, 0, 0), NULL);
    scene_place("npc_trooper", AT(5, 5, 0), "team=1");
    scene_start(LF_MODE_SANDBOX, NULL);
    lf_event arrival = scene_await(300, "ai holding");
    scene_run(47);
    EXPECT_BETWEEN(flat_distance(scene_actor(2).position, arrival.position), 0.5, 1.2);
    cr_expect(!scene_actor(2).crouched);
    scene_run(1);
    cr_expect(scene_actor(2).crouched);
    scene_run(48);
    cr_expect(!scene_actor(2).crouched);
    EXPECT_EQUAL(scene_await(60, "ai roaming").tick, arrival.tick + 144);
}

Test(trooper, on_sight_it_calls_out_and_fires_its_blaster_while_closing_to_8_m)
{
    start_with_enemy("damage.scale=0");
    EXPECT_EQUAL(scene_event(0, "callout actor=2 target=1").tick, 0);
    EXPECT_BETWEEN(flat_length(scene_await(60, "shot weapon=blaster").position), 15, 19);
    scene_run(600);
    EXPECT_BETWEEN(flat_length(scene_actor(2).position), 7.2, 8);
    EXPECT_TEXT(scene_story("ai"), "engaging");
    EXPECT_EQUAL(scene_count("callout"), 1);
    cr_expect(scene_count("damage actor=2 target=1") > 5);
}

Test(trooper, it_never_calls_over_its_own_last_call)
{
    scene_wall(AT(1, -20, 0), AT(1.2, 20, 1.2));
    start_with_enemy("damage.scale=0 trooper.speed=0");
    for (uint32_t i = 0; i < 40; i++) {
        here.inputs[0].buttons ^= LF_BUTTON_CROUCH;
        scene_run(20);
    }
    cr_assert(scene_count("callout") >= 4);
    for (uint32_t i = 1; i < scene_count("callout"); i++)
        cr_expect(scene_event(i, "callout").tick >= scene_event(i - 1, "callout").tick + 150);
}

Test(trooper, it_has_ammunition_and_reloads)
{
    start_with_enemy("damage.scale=0 trooper.magazine=15 trooper.reload=2");
    uint32_t empty = scene_await(400, "reload actor=2").tick;
    EXPECT_EQUAL(scene_count("shot"), 15);
    EXPECT_EQUAL(scene_await(200, "shot").tick, empty + 120);
}

Test(trooper, its_delay_between_shots_varies_by_a_hundredth_of_a_second_either_way)
{
    start_with_enemy("damage.scale=0 trooper.magazine=1000 trooper.rate=180");
    double last = 0;
    double least = 1;
    double most = 0;
    for (uint32_t i = 0; i < 300; i++) {
        char text[LF_FIELD_TEXT_SIZE];
        scene_await(21, "shot");
        cr_assert(lf_world_get(here.world, "actor[2].arms.ready_at", text, NULL));
        double due = strtod(text, NULL);
        least = i > 0 ? fmin(least, due - last) : least;
        most = i > 0 ? fmax(most, due - last) : most;
        last = due;
    }
    EXPECT_NEAR(least, 1 / 3.0 - 0.01, 0.0005);
    EXPECT_NEAR(most, 1 / 3.0 + 0.01, 0.0005);
}

Test(trooper, it_roams_again_when_its_target_dies_under_fire)
{
    start_with_enemy("match.respawn=60");
    scene_await(900, "kill actor=2 target=1");
    scene_forget();
    scene_await(6, "ai roaming");
    scene_run(300);
    EXPECT_EQUAL(scene_count("shot"), 0);
}

Test(trooper, it_respawns_4_s_after_death_on_its_own_team)
{
    scene_place("npc_trooper", AT(10, 0, 0), "team=3 health=25");
    scene_start(LF_MODE_SANDBOX, NULL);
    scene_shoot(0, AT(10, 0, 1.1));
    lf_event rebirth = scene_await(300, "spawn kind=trooper");
    EXPECT_EQUAL(rebirth.tick, scene_event(0, "kill target=2").tick + 240);
    cr_expect(rebirth.actor == 3 && scene_actor(3).team == 3);
}
