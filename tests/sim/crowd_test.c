/* Many actors at once: shared flow fields, and bodies that keep apart. */
#include <criterion/criterion.h>

#include "sim/step.h"
#include "tests/support/scene.h"

#define CROWD 120

/* The player is behind a long wall, whose one gap is at its far end. */
static void start_crowd(void)
{
    scene_room(20);
    scene_wall(AT(5, -20, 0), AT(6, 14, 12));
    for (int32_t i = 0; i < CROWD; i++) {
        int32_t row = i / 10;
        scene_place(i % 2 == 0 ? "npc_tracker" : "npc_soldier", AT(8 + i % 10, row - 15, 1), NULL);
    }
    scene_start(LF_MODE_SANDBOX, "damage.scale=0 tracker.trigger_radius=0");
}

TestSuite(crowd, .init = start_crowd, .fini = scene_end);

Test(crowd, finds_its_way_round_a_wall_and_stays_loose)
{
    scene_run(45 * LF_TICK_RATE);
    uint32_t piled = 0;
    for (uint32_t id = 2; id <= CROWD + 1; id++) {
        lf_vec3 position = scene_actor(id).position;
        cr_expect_lt(position.x, METRES(6), "actor %u is still behind the wall", id);
        for (uint32_t other = 1; other < id; other++)
            piled += flat_distance(position, scene_actor(other).position) < 0.25;
    }
    cr_expect_leq(piled, CROWD / 20);
    cr_expect_gt(scene_count("shot kind=soldier"), CROWD);
}

Test(crowd, has_the_same_future_with_its_flow_fields_wiped)
{
    lf_world *wiped = lf_world_create(here.setup, NULL);
    lf_world_copy(wiped, here.world);
    here.inputs[0].forward = 127;
    for (uint32_t tick = 0; tick < 600; tick++) {
        here.inputs[0].yaw = (uint16_t)(QUARTER_TURN + tick * 20);
        scene_run(1);
        step_wipe_scratch(wiped);
        lf_world_step(wiped, here.inputs);
        cr_assert_eq(lf_world_checksum(wiped), lf_world_checksum(here.world), "tick %u", tick);
    }
    lf_world_destroy(wiped);
}

Test(crowd, that_starts_on_one_spot_comes_apart)
{
    scene_end();
    scene_room(20);
    for (int32_t i = 0; i < 60; i++)
        scene_place("npc_dummy", AT(10, 0, 1), NULL);
    scene_start(LF_MODE_SANDBOX, NULL);
    scene_run(10 * LF_TICK_RATE);
    for (uint32_t id = 3; id <= 61; id++) {
        for (uint32_t other = 2; other < id; other++)
            cr_assert_gt(flat_distance(scene_actor(id).position, scene_actor(other).position), 0.6);
    }
}
