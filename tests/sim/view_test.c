/* What the renderer and the viewer are shown. */
#include <criterion/criterion.h>

#include "tests/support/scene.h"

static void add_soldier(void)
{
    scene_room(25);
    scene_place("npc_soldier", AT(18, 0, 1), "angle=180");
    scene_start(LF_MODE_SANDBOX, "damage.scale=0");
}

TestSuite(view, .init = add_soldier, .fini = scene_end);

Test(view, a_mind_shows_its_branch_its_path_and_its_query_and_changes_nothing)
{
    uint64_t before = lf_world_checksum(here.world);
    mind_view mind;
    cr_assert(view_mind(here.world, 2, &mind));
    EXPECT_TEXT(mind.branch[mind.branch_count - 1], "move");
    EXPECT_NEAR(real(mind.sight_range), 20, 0);
    cr_assert(mind.path_count > 0 && mind.query_best >= 0);
    EXPECT_BETWEEN(flat_length(mind.query_points[mind.query_best]), 5, 12);
    EXPECT_NEAR(flat_distance(mind.path[mind.path_count - 1], mind.query_points[mind.query_best]),
                0, 0.01);
    cr_assert_not(view_mind(here.world, 1, &mind));
    cr_assert_eq(lf_world_checksum(here.world), before);
}

Test(view, picking_finds_the_first_body_or_else_the_wall)
{
    uint32_t id = 0;
    lf_vec3 point = view_pick(here.world, AT(0, 0, 1), AT(1, 0, 0), METRES(100), 1, &id);
    cr_assert_eq(id, 2);
    EXPECT_NEAR(real(point.x), 18 - 0.34, 0.01);
    point = view_pick(here.world, AT(0, 0, 1), AT(-1, 0, 0), METRES(100), 1, &id);
    cr_assert_eq(id, 0);
    EXPECT_NEAR(real(point.x), -25, 0.01);
}
