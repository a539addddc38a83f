/* The rifle and the pistol, and what all weapons share: rate, magazine, reload and switching. */
#include <criterion/criterion.h>

#include "tests/support/scene.h"

TestSuite(gun, .fini = scene_end);

static void start_holding(lf_weapon weapon, const char *rules)
{
    scene_room(10);
    here.inputs[0].weapon = (uint8_t)weapon;
    scene_start(LF_MODE_SANDBOX, rules);
}

static void hold_fire(uint32_t ticks)
{
    here.inputs[0].buttons |= LF_BUTTON_FIRE;
    scene_run(ticks);
    here.inputs[0].buttons &= (uint8_t)~LF_BUTTON_FIRE;
}

static uint32_t gap_before_shot(uint32_t index)
{
    return scene_event(index, "shot").tick - scene_event(index - 1, "shot").tick;
}

/* The widest angle between +X and the shots from `first` on, in degrees. */
static double widest_shot(uint32_t first)
{
    double widest = 0;
    for (uint32_t i = first; i < scene_count("shot"); i++) {
        lf_vec3 way = scene_event(i, "shot").vector;
        widest = fmax(widest, atan2(hypot(way.y, way.z), way.x) * 180 / M_PI);
    }
    return widest;
}

Test(gun, the_rifle_fires_600_a_minute_and_reloads_after_30_for_ever)
{
    start_holding(LF_WEAPON_RIFLE, NULL);
    hold_fire(1500);
    EXPECT_EQUAL(scene_event(0, "shot weapon=rifle").tick, 1);
    for (uint32_t i = 1; i <= 150; i++)
        EXPECT_EQUAL(gap_before_shot(i), i % 30 == 0 ? 108 : 6);
}

Test(gun, a_rate_that_is_no_whole_number_of_ticks_is_exact)
{
    start_holding(LF_WEAPON_RIFLE, "rifle.rate=701 rifle.magazine=5000");
    hold_fire(3600);
    EXPECT_EQUAL(scene_count("shot"), 701);
}

Test(gun, the_rifle_hits_at_once_from_the_eyes_up_to_100_m)
{
    scene_wall(AT(-2, -3, -1), AT(104, 3, 0));
    scene_place("info_player_start", AT(0, 0, 0), NULL);
    scene_place("npc_dummy", AT(100.3, 0, 0), "health=1000");
    scene_start(LF_MODE_SANDBOX, NO_SPREAD);
    scene_tap(0, LF_BUTTON_FIRE);
    EXPECT_NEAR(real(scene_event(0, "shot").position.z), 1.6, 0.005);
    EXPECT_EQUAL(scene_count("damage"), 1);
    scene_move(2, AT(100.4, 0, 0));
    hold_fire(6);
    EXPECT_TEXT(scene_story("impact"), "weak_spot none");
}

Test(gun, a_wall_or_a_crate_stops_a_shot)
{
    scene_wall(AT(2, 1, 0), AT(2.05, 4, 3));
    scene_place("prop_crate", AT(4, -4, 0.5), NULL);
    scene_place("npc_dummy", AT(5, 5, 0), NULL);
    scene_place("npc_dummy", AT(5, -5, 0), NULL);
    start_holding(LF_WEAPON_RIFLE, NULL);
    scene_shoot(0, AT(5, 5, 1));
    scene_run(6);
    scene_shoot(0, AT(5, -5, 0.4));
    EXPECT_TEXT(scene_story("impact"), "world world");
    EXPECT_NEAR(real(scene_event(0, "impact").position.x), 2, 0.005);
    EXPECT_EQUAL(scene_count("damage"), 0);
}

Test(gun, positive_pitch_shoots_up)
{
    start_holding(LF_WEAPON_RIFLE, NO_SPREAD);
    scene_face(0, 90, 30);
    hold_fire(1);
    EXPECT_NEAR(real(vec_distance(scene_event(0, "shot").vector, AT(0, sqrt(0.75), 0.5))), 0,
                0.001);
}

Test(gun, the_cone_grows_from_0_3_to_10_degrees_and_recovers)
{
    start_holding(LF_WEAPON_RIFLE, "rifle.magazine=1000");
    EXPECT_NEAR(degrees_of(scene_player(0).spread), 0.3, 0.005);
    hold_fire(60);
    EXPECT_NEAR(degrees_of(scene_player(0).spread), 5.3, 0.01);
    EXPECT_BETWEEN(widest_shot(0), 1, 5.3);
    hold_fire(1200);
    EXPECT_NEAR(degrees_of(scene_player(0).spread), 10, 0.005);
    EXPECT_BETWEEN(widest_shot(0), 9.7, 10.01);
    scene_forget();
    for (uint32_t i = 0; i < 50; i++) {
        scene_run(45);
        hold_fire(1);
    }
    EXPECT_BETWEEN(widest_shot(0), 0.27, 0.305);
}

Test(gun, zoom_narrows_the_view_from_90_to_65_and_halves_spread)
{
    start_holding(LF_WEAPON_RIFLE, "rifle.magazine=1000");
    EXPECT_NEAR(degrees_of(scene_player(0).field_of_view), 90, 0.005);
    here.inputs[0].buttons = LF_BUTTON_ZOOM;
    hold_fire(1200);
    EXPECT_NEAR(degrees_of(scene_player(0).field_of_view), 65, 0.005);
    EXPECT_BETWEEN(widest_shot(0), 4.85, 5.01);
}

Test(gun, a_stowed_rifle_comes_back_steady)
{
    start_holding(LF_WEAPON_RIFLE, NULL);
    hold_fire(150);
    here.inputs[0].weapon = LF_WEAPON_LAUNCHER;
    scene_run(120);
    here.inputs[0].weapon = LF_WEAPON_RIFLE;
    scene_run(1);
    EXPECT_NEAR(degrees_of(scene_player(0).spread), 0.3, 0.005);
}

Test(gun, the_pistol_fires_one_accurate_shot_a_press)
{
    scene_place("npc_dummy", AT(5, 0, 0), "health=10000");
    start_holding(LF_WEAPON_PISTOL, NULL);
    for (uint32_t presses = 1; presses <= 10; presses++) {
        hold_fire(1);
        EXPECT_EQUAL(scene_count("damage"), presses);
        hold_fire(60);
        scene_run(1);
        EXPECT_EQUAL(scene_count("shot weapon=pistol"), presses);
    }
    EXPECT_BETWEEN(widest_shot(0), 0, 0.105);
}

Test(gun, tapping_never_beats_the_rate_of_fire)
{
    static const uint32_t rates[] = {0, 600, 300, 70, 300, 90};
    for (lf_weapon weapon = LF_WEAPON_RIFLE; weapon <= LF_WEAPON_PEBBLE; weapon++) {
        start_holding(weapon, "damage.scale=0");
        for (uint32_t i = 0; i < 150; i++) {
            hold_fire(1);
            scene_run(1);
        }
        cr_assert(scene_count("shot") >= 4);
        for (uint32_t i = 1; i < scene_count("shot"); i++)
            cr_expect(gap_before_shot(i) >= 3600 / rates[weapon]);
        scene_end();
    }
}

Test(gun, switching_takes_time_and_slot_0_keeps_the_weapon)
{
    start_holding(LF_WEAPON_RIFLE, NULL);
    here.inputs[0].weapon = LF_WEAPON_BLASTER;
    hold_fire(1);
    here.inputs[0].weapon = 0;
    hold_fire(30);
    EXPECT_EQUAL(scene_count("shot"), 1);
    EXPECT_EQUAL(scene_event(0, "shot weapon=blaster").tick, 1 + 21);
}

Test(gun, switching_beats_neither_the_rate_nor_the_reload)
{
    start_holding(LF_WEAPON_LAUNCHER, "character.switch_time=0 damage.scale=0");
    for (uint32_t i = 0; i < 300; i++) {
        here.inputs[0].weapon = LF_WEAPON_LAUNCHER;
        hold_fire(1);
        here.inputs[0].weapon = LF_WEAPON_RIFLE;
        scene_run(1);
    }
    EXPECT_EQUAL(scene_count("shot"), 4);
    for (uint32_t i = 1; i < 4; i++)
        cr_expect(gap_before_shot(i) >= 51);
}

Test(gun, the_reload_button_fills_a_magazine_that_is_not_full)
{
    start_holding(LF_WEAPON_RIFLE, NULL);
    scene_tap(0, LF_BUTTON_RELOAD);
    hold_fire(12);
    EXPECT_EQUAL(scene_player(0).ammunition, 28);
    scene_tap(0, LF_BUTTON_RELOAD);
    hold_fire(108);
    EXPECT_EQUAL(scene_count("reload"), 1);
    EXPECT_EQUAL(scene_event(2, "shot").tick, scene_event(0, "reload").tick + 108);
    EXPECT_EQUAL(scene_player(0).ammunition, 29);
}

Test(gun, every_weapon_reloads_when_its_magazine_is_empty)
{
    static const uint32_t magazines[] = {0, 30, 12, 4, 20, 5};
    for (lf_weapon weapon = LF_WEAPON_RIFLE; weapon <= LF_WEAPON_PEBBLE; weapon++) {
        start_holding(weapon, "damage.scale=0");
        while (scene_count("reload") == 0 && scene_tick() < 600) {
            hold_fire(1);
            scene_run(1);
        }
        EXPECT_EQUAL(scene_count("shot weapon=%s", lf_weapon_name(weapon)), magazines[weapon]);
        scene_run(180);
        EXPECT_EQUAL(scene_player(0).ammunition, magazines[weapon]);
        scene_end();
    }
}

Test(gun, the_dead_do_not_fire)
{
    start_holding(LF_WEAPON_RIFLE, NULL);
    hold_fire(7);
    scene_poke(1, "health", "0");
    hold_fire(170);
    EXPECT_EQUAL(scene_count("shot"), 2);
}
