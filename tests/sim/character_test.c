/* How a player's character moves. */
#include <criterion/criterion.h>

#include "tests/support/scene.h"

#define FULL 127

static void add_room(void)
{
    scene_room(20);
}

TestSuite(character, .init = add_room, .fini = scene_end);

static lf_vec3 feet(void)
{
    return scene_actor(1).position;
}

/* Metres covered in one second, once up to speed. It starts and ends at rest in the middle. */
static double pace(int8_t forward, int8_t strafe, uint8_t buttons)
{
    here.inputs[0] =
        (lf_input){.present = 1, .forward = forward, .strafe = strafe, .buttons = buttons};
    scene_run(30);
    lf_vec3 from = feet();
    scene_run(60);
    double distance = flat_distance(from, feet());
    here.inputs[0] = (lf_input){.present = 1};
    scene_run(30);
    scene_move(1, AT(0, 0, 0));
    return distance;
}

static void walk(uint32_t ticks)
{
    here.inputs[0].forward = FULL;
    scene_run(ticks);
    here.inputs[0].forward = 0;
}

Test(character, walks_at_4_runs_at_6_and_crouches_along_at_2_5)
{
    scene_start(LF_MODE_SANDBOX, NULL);
    EXPECT_NEAR(pace(FULL, 0, 0), 4, 0.001);
    EXPECT_NEAR(pace(-FULL, 0, 0), 4, 0.001);
    EXPECT_NEAR(pace(FULL, 0, LF_BUTTON_RUN), 6, 0.001);
    EXPECT_NEAR(pace(FULL, 0, LF_BUTTON_CROUCH), 2.5, 0.001);
    EXPECT_NEAR(pace(FULL, 0, LF_BUTTON_CROUCH | LF_BUTTON_RUN), 2.5, 0.001);
    EXPECT_NEAR(pace(64, 0, 0), 4 * 64.0 / FULL, 0.001);
}

Test(character, is_no_faster_on_a_diagonal_or_past_the_end_of_the_stick)
{
    scene_start(LF_MODE_SANDBOX, NULL);
    EXPECT_NEAR(pace(FULL, FULL, 0), 4, 0.001);
    EXPECT_NEAR(pace(-FULL, FULL, LF_BUTTON_RUN), 6, 0.001);
    EXPECT_NEAR(pace(-128, 0, 0), 4, 0.001);
}

Test(character, yaw_0_faces_x_and_90_faces_y_and_strafe_goes_right)
{
    scene_start(LF_MODE_SANDBOX, NULL);
    walk(30);
    cr_expect(feet().x > METRES(1) && feet().y == 0);
    scene_face(0, 90, 60);
    walk(30);
    EXPECT_NEAR(real(scene_actor(1).velocity.y), 4, 0.001);
    EXPECT_NEAR(real(feet().z), 0, 0.01);
    here.inputs[0].strafe = FULL;
    scene_run(30);
    EXPECT_NEAR(real(scene_actor(1).velocity.x), 4, 0.001);
}

Test(character, speeds_up_and_slows_down_over_several_ticks)
{
    scene_start(LF_MODE_SANDBOX, NULL);
    walk(2);
    EXPECT_NEAR(flat_length(scene_actor(1).velocity), 2 * 45 / 60.0, 0.001);
    walk(10);
    scene_run(3);
    EXPECT_NEAR(flat_length(scene_actor(1).velocity), 4 - 3 * 35 / 60.0, 0.001);
    scene_run(4);
    cr_expect(vec_is_zero(scene_actor(1).velocity));
}

Test(character, jumps_1_3_m_and_only_from_the_ground)
{
    scene_start(LF_MODE_SANDBOX, NULL);
    here.inputs[0].buttons = LF_BUTTON_JUMP;
    double top = 0;
    do {
        scene_run(1);
        top = fmax(top, real(feet().z));
    } while (!scene_actor(1).grounded && scene_tick() < 200);
    EXPECT_NEAR(top, 1.3, 0.01);
    EXPECT_NEAR(scene_tick(), 60 * 2 * sqrt(2 * 1.3 / 9.8), 1);
}

Test(character, has_a_little_control_in_the_air)
{
    scene_start(LF_MODE_SANDBOX, NULL);
    scene_tap(0, LF_BUTTON_JUMP);
    walk(30);
    EXPECT_NEAR(flat_length(scene_actor(1).velocity), 2, 0.01);
}

Test(character, falls_at_9_8_with_no_drag)
{
    scene_start(LF_MODE_SANDBOX, NULL);
    scene_move(1, AT(0, 0, 10));
    scene_poke(1, "grounded", "off");
    scene_poke(1, "velocity.x", "10");
    scene_run(60);
    EXPECT_NEAR(real(scene_actor(1).velocity.z), -9.8, 0.001);
    EXPECT_NEAR(real(feet().z), 10 - 9.8 / 2, 0.005);
    EXPECT_NEAR(real(feet().x), 10, 0.001);
}

Test(character, slides_along_a_wall_at_its_radius)
{
    scene_wall(AT(2, -20, 0), AT(3, 20, 3));
    scene_start(LF_MODE_SANDBOX, NULL);
    scene_face(0, 45, 0);
    walk(120);
    EXPECT_NEAR(real(feet().x), 2 - 0.34, 0.005);
    EXPECT_BETWEEN(real(feet().y), 4.5, 2 * 4 * sqrt(0.5));
}

Test(character, climbs_a_step_of_0_57_m_and_no_higher)
{
    scene_wall(AT(2, -2, 0), AT(10, 2, 0.57));
    scene_wall(AT(5, -2, 0), AT(10, 2, 0.57 + 0.59));
    scene_start(LF_MODE_SANDBOX, NULL);
    walk(120);
    EXPECT_NEAR(real(feet().z), 0.57, 0.005);
    EXPECT_NEAR(real(feet().x), 5 - 0.34, 0.005);
}

Test(character, climbs_a_slope_of_45_degrees_and_no_steeper)
{
    map_ramp(&here.map, AT(2, -2, 0), AT(6, 2, 4), UPHILL_EAST);
    scene_wall(AT(6, -2, 0), AT(20, 2, 4));
    map_ramp(&here.map, AT(8, -2, 4), AT(12, 2, 8.3), UPHILL_EAST);
    scene_start(LF_MODE_SANDBOX, NULL);
    walk(300);
    EXPECT_BETWEEN(real(feet().z), 4, 4.6);
    EXPECT_BETWEEN(real(feet().x), 7.5, 8.3);
}

Test(character, is_1_76_m_tall_with_eyes_at_1_6)
{
    scene_wall(AT(2, -2, 1.77), AT(4, 2, 3));
    scene_wall(AT(4, -2, 1.75), AT(6, 2, 3));
    scene_start(LF_MODE_SANDBOX, NULL);
    walk(120);
    EXPECT_NEAR(real(feet().x), 4 - 0.34, 0.005);
    scene_tap(0, LF_BUTTON_FIRE);
    EXPECT_NEAR(real(scene_event(0, "shot").position.z - feet().z), 1.6, 0.001);
}

Test(character, crouches_to_1_m_with_eyes_at_0_85_and_stays_down_under_a_ceiling)
{
    scene_wall(AT(2, -2, 1.01), AT(4, 2, 3));
    scene_wall(AT(4, -2, 0.99), AT(6, 2, 3));
    scene_start(LF_MODE_SANDBOX, NULL);
    here.inputs[0].buttons = LF_BUTTON_CROUCH;
    walk(180);
    EXPECT_NEAR(real(feet().x), 4 - 0.34, 0.005);
    here.inputs[0].buttons = 0;
    scene_run(5);
    scene_tap(0, LF_BUTTON_FIRE);
    EXPECT_NEAR(real(scene_event(0, "shot").position.z - feet().z), 0.85, 0.001);
    scene_face(0, 180, 0);
    walk(90);
    cr_expect(!scene_actor(1).crouched);
}

Test(character, is_stopped_by_clip_which_shots_pass_through)
{
    map_box(&here.map, AT(2, -2, 0), AT(3, 2, 3), "clip");
    scene_place("npc_dummy", AT(5, 0, 0), NULL);
    scene_start(LF_MODE_SANDBOX, NULL);
    walk(60);
    scene_tap(0, LF_BUTTON_FIRE);
    EXPECT_NEAR(real(feet().x), 2 - 0.34, 0.005);
    EXPECT_EQUAL(scene_count("damage target=2"), 1);
}

Test(character, cannot_walk_through_or_shift_a_dummy)
{
    scene_place("npc_dummy", AT(3, 0, 0), NULL);
    scene_start(LF_MODE_SANDBOX, NULL);
    lf_vec3 post = scene_actor(2).position;
    walk(120);
    EXPECT_NEAR(real(feet().x), 3 - 2 * 0.34, 0.01);
    cr_expect(vec_equal(scene_actor(2).position, post));
    EXPECT_EQUAL(scene_count("ai") + scene_count("shot"), 0);
}

Test(character, standing_still_is_not_shifted_by_a_pack_of_trackers)
{
    for (int32_t i = 0; i < 12; i++)
        scene_place("npc_tracker", AT(8, i, 1), NULL);
    scene_start(LF_MODE_SANDBOX, "damage.scale=0");
    scene_run(10 * LF_TICK_RATE);
    EXPECT_EQUAL(flat_length(scene_actor(1).position), 0);
    EXPECT_BETWEEN(flat_length(scene_actor(2).position), 0.5, 2);
}

Test(character, standing_still_makes_a_trooper_go_round)
{
    scene_place("npc_trooper", AT(-8, 0, 1), "team=1");
    scene_place("info_poi", AT(8, 0, 1), NULL);
    scene_start(LF_MODE_SANDBOX, NULL);
    EXPECT_NEAR(real(scene_await(10 * LF_TICK_RATE, "ai holding").position.x), 8, 1.2);
    EXPECT_EQUAL(flat_length(scene_actor(1).position), 0);
}
