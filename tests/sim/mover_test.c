#include <criterion/criterion.h>

#include "sim/math/angle.h"
#include "tests/support/test_space.h"

#define RADIUS 0.34
#define CLOSE MILLI(10)

static test_map map;
static test_space space;
static mover body;

static void start_at(lf_vec3 place)
{
    space = space_of(map_compile(&map));
    body = (mover){.position = place, .grounded = true};
    cr_assert(mover_settle(space.geometry, space_walker.shape, &body.position));
}

/* Returns how many ticks ended in the air. */
static uint32_t run(lf_vec3 velocity, uint32_t ticks)
{
    uint32_t airborne = 0;
    for (uint32_t i = 0; i < ticks; i++) {
        body.velocity = body.grounded ? velocity : body.velocity;
        mover_step(space.geometry, &space_walker, &body, (lf_vec3){0, 0, 0});
        airborne += !body.grounded;
    }
    return airborne;
}

static void expect_at(lf_vec3 place)
{
    lf_vec3 at = body.position;
    cr_assert(vec_within(at, place, CLOSE), "it is at %.3f %.3f %.3f", (double)at.x / FIX_ONE,
              (double)at.y / FIX_ONE, (double)at.z / FIX_ONE);
}

static void add_room(void)
{
    map_room(&map, 20, 12);
}

static void clean_up(void)
{
    space_free(&space);
}

TestSuite(mover, .init = add_room, .fini = clean_up);

Test(mover, slides_along_a_wall_and_stops_in_a_corner)
{
    start_at(AT(19, 0, 0));
    run(AT(4, 3, 0), 60);
    expect_at(AT(20 - RADIUS, 3, 0));
    cr_assert(vec_equal(body.velocity, AT(0, 3, 0)));
    run(AT(4, 6, 0), 300);
    expect_at(AT(20 - RADIUS, 20 - RADIUS, 0));
    cr_assert(vec_is_zero(body.velocity));
}

Test(mover, climbs_a_step_of_57_cm_and_no_more)
{
    map_box(&map, AT(2, -1, 0), AT(4, 1, 0.565), "wall");
    map_box(&map, AT(4, -1, 0), AT(9, 1, 1.145), "wall");
    start_at(AT(0, 0, 0));
    cr_assert_eq(run(AT(4, 0, 0), 120), 0);
    expect_at(AT(4 - RADIUS, 0, 0.565));
}

Test(mover, keeps_speed_and_ground_on_stairs_both_ways)
{
    for (int32_t i = 0; i < 8; i++)
        map_box(&map, AT(1 + i * 0.5, -1, 0), AT(9, 1, 0.5 + i * 0.5), "wall");
    start_at(AT(0, 0, 0));
    cr_assert_eq(run(AT(6, 0, 0), 60), 0);
    expect_at(AT(6, 0, 4));
    cr_assert_eq(run(AT(-6, 0, 0), 60), 0);
    expect_at(AT(0, 0, 0));
}

Test(mover, takes_a_step_under_a_ceiling_only_if_it_fits)
{
    map_box(&map, AT(2, -1, 0), AT(9, 1, 0.25), "wall");
    map_box(&map, AT(0, -1, 2.03125), AT(9, 1, 3), "wall");
    map_box(&map, AT(5, -1, 0), AT(9, 1, 0.5), "wall");
    start_at(AT(0, 0, 0));
    run(AT(4, 0, 0), 120);
    expect_at(AT(5 - RADIUS, 0, 0.25));
}

Test(mover, walks_up_and_down_a_slope_of_45_degrees)
{
    map_ramp(&map, AT(1, -2, 0), AT(5, 2, 4), UPHILL_EAST);
    map_box(&map, AT(5, -2, 0), AT(9, 2, 4), "wall");
    start_at(AT(0, 0, 0));
    cr_assert_eq(run(AT(6, 0, 0), 60), 0);
    expect_at(AT(6, 0, 4));
    cr_assert_eq(run(AT(-6, 0, 0), 60), 0);
    expect_at(AT(0, 0, 0));
}

Test(mover, cannot_climb_a_steeper_slope_and_slides_down_it)
{
    map_ramp(&map, AT(1, -2, 0), AT(5, 2, 4.5), UPHILL_EAST);
    start_at(AT(0, 0, 0));
    run(AT(6, 0, 0), 120);
    expect_at(AT(1 - RADIUS, 0, 0));
    body = (mover){.position = AT(3, 0, 5)};
    run(AT(0, 0, 0), 180);
    cr_assert(body.grounded);
    cr_assert_eq(body.position.z, TRACE_GAP);
}

Test(mover, stands_still_on_a_slope)
{
    map_ramp(&map, AT(1, -2, 0), AT(5, 2, 3), UPHILL_EAST);
    start_at(AT(3, 0, 4));
    lf_vec3 rest = body.position;
    cr_assert_eq(run(AT(0, 0, 0), 120), 0);
    cr_assert(vec_equal(body.position, rest));
}

Test(mover, comes_to_rest_between_two_steep_faces)
{
    map_ramp(&map, AT(0, -4, 0), AT(2, 4, 6), UPHILL_EAST);
    map_ramp(&map, AT(-2, -4, 0), AT(0, 4, 6), UPHILL_WEST);
    start_at(AT(9, 9, 0));
    body = (mover){.position = AT(0.5, 0, 5)};
    run(AT(0, 0, 0), 120);
    cr_assert(body.grounded, "it could never jump out");
    expect_at(AT(0, 0, 3 * RADIUS + 0.005));
    run(AT(0, 3, 0), 60);
    expect_at(AT(0, 3, 3 * RADIUS + 0.005));
}

Test(mover, flies_on_the_exact_parabola)
{
    start_at(AT(0, 0, 0));
    body = (mover){.position = body.position, .velocity = AT(3, 0, 9.8)};
    cr_assert_eq(run(AT(0, 0, 0), 60), 60);
    expect_at(AT(3, 0, 4.9));
    run(AT(0, 0, 0), 62);
    cr_assert(body.grounded);
    cr_assert_lt(fix16_abs(body.position.x - FIX(6)), MILLI(60));
}

Test(mover, falls_off_a_ledge)
{
    map_box(&map, AT(-2, -2, 0), AT(1, 2, 4.9), "wall");
    start_at(AT(0, 0, 6));
    uint32_t airborne = run(AT(2, 0, 0), 180);
    cr_assert(airborne >= 59 && airborne <= 61, "a second's fall took %u ticks", airborne);
    expect_at(AT(6, 0, 0));
}

Test(mover, a_shove_leaves_no_velocity)
{
    start_at(AT(0, 0, 0));
    mover_step(space.geometry, &space_walker, &body, AT(0.25, 0, 0));
    expect_at(AT(0.25, 0, 0));
    cr_assert(vec_is_zero(body.velocity));
}

/* Each slab is a brush of its own, and the seams lie at angles that no plane holds exactly. */
Test(mover, never_catches_on_the_seams_of_a_slanted_wall)
{
    const lf_vec3 along = AT(0.875, 0.375, 0);
    for (int32_t i = -12; i < 12; i++) {
        lf_vec3 a = vec_scale(along, FIX(i));
        lf_vec3 b = vec_add(a, along);
        const lf_vec3 faces[][3] = {{a, vec_raised(a, FIX_ONE), b},
                                    {a, vec_add(a, AT(0, 1, 0)), vec_raised(a, FIX_ONE)},
                                    {b, vec_raised(b, FIX_ONE), vec_add(b, AT(0, 1, 0))},
                                    {AT(0, 9, 0), AT(1, 9, 0), AT(0, 9, 1)},
                                    {AT(0, 0, 0), AT(1, 0, 0), AT(0, 1, 0)},
                                    {AT(0, 0, 3), AT(0, 1, 3), AT(1, 0, 3)}};
        map_faces(&map, faces, 6, "wall");
    }
    start_at(AT(-9, -4.5, 0));
    run(AT(4, 4, 0), 30);
    for (uint32_t tick = 0; tick < 180; tick++) {
        lf_vec3 from = body.position;
        run(AT(4, 4, 0), 1);
        cr_assert_gt(vec_distance(from, body.position), MILLI(80), "caught at tick %u", tick);
    }
}

Test(mover, settling_nudges_a_hull_out_of_a_wall_and_drops_it)
{
    start_at(AT(19.9, 0, 0.75));
    cr_assert(trace_fits(space.geometry, body.position, space_walker.shape));
    cr_assert_gt(body.position.x, METRES(19.5));
    cr_assert_eq(body.position.z, TRACE_GAP);
    lf_vec3 outside = AT(40, 0, 0);
    cr_assert_not(mover_settle(space.geometry, space_walker.shape, &outside));
    cr_assert(vec_equal(outside, AT(40, 0, 0)));
}

Test(mover, settling_fails_deep_inside_a_brush)
{
    map_box(&map, AT(2, 2, 0), AT(8, 8, 6), "wall");
    start_at(AT(0, 0, 0));
    lf_vec3 buried = AT(5, 5, 2);
    cr_assert_not(mover_settle(space.geometry, space_walker.shape, &buried));
}

/* The cell's walls are one map unit thick, and a throw covers over eight metres in a tick. */
Test(mover_at_random, never_ends_inside_or_beyond_a_wall)
{
    const double in = 9;
    const double out = in + 1.0 / 32;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        map_box(&map, AT(-out, -out, -out), AT(out, out, -in), "floor");
        map_box(&map, AT(-out, -out, in), AT(out, out, out), "sky");
        map_box(&map, AT(-out, -out, -out), AT(-in, out, out), "wall");
        map_box(&map, AT(in, -out, -out), AT(out, out, out), "wall");
        map_box(&map, AT(-out, -out, -out), AT(out, -in, out), "wall");
        map_box(&map, AT(-out, in, -out), AT(out, out, out), "wall");
        map_box(&map, AT(-in, -in, -1), AT(in, in, 0), "floor");
        space_add_rubble(&map, seed, 60, AT(0, 0, 0), FIX(6));
        space = space_of(map_compile(&map));
        cr_expect_eq(space_check_roaming(&space, seed, 24, true), 0, "seed %u", (unsigned)seed);
        space_free(&space);
    }
}
