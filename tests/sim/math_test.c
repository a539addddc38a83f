/* Fixed-point maths at its extremes, against libfixmath and against wider arithmetic. */
#include <criterion/criterion.h>

#include "sim/math/angle.h"
#include "sim/math/random.h"

#include <math.h>

#define SAMPLES 200000
#define RADIANS (2 * 3.14159265358979323846L / TURN)

static uint64_t seed = 1;

/* Every magnitude is as likely as any other, and the ends of the range come up often. */
static fix16_t any_below(int32_t bits)
{
    int64_t most = ((int64_t)1 << random_between(&seed, 0, bits)) - 1;
    int64_t size =
        random_below(&seed, 8) == 0 ? most : (int64_t)(random_next(&seed) & (uint64_t)most);
    return (fix16_t)(random_below(&seed, 2) == 0 ? size : -size);
}

static lf_vec3 any_vector(int32_t bits)
{
    lf_vec3 v;
    v.x = any_below(bits);
    v.y = any_below(bits);
    v.z = any_below(bits);
    return v;
}

static long double length_of(lf_vec3 v)
{
    return sqrtl((long double)vec_square(v));
}

static fix16_t rounded(long double exact)
{
    return (fix16_t)fmaxl(-FIX_MAX, fminl(FIX_MAX, roundl(exact)));
}

/* Criterion's own assertions are too slow for this many samples. */
#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition))                                                                          \
            cr_assert_fail(__VA_ARGS__);                                                           \
    } while (0)

Test(math, this_machine_gives_the_known_answers)
{
    cr_assert(fixed_self_test());
}

Test(math, multiplying_gives_libfixmaths_bits_and_saturates_where_it_overflows)
{
    uint32_t overflows = 0;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        fix16_t a = any_below(31);
        fix16_t b = any_below(31);
        fix16_t theirs = fix16_mul(a, b);
        overflows += theirs == fix16_overflow;
        REQUIRE(theirs == fix16_overflow || fix_mul(a, b) == theirs, "%d * %d", a, b);
        REQUIRE(fix_mul(a, b) == rounded((long double)a * b / FIX_ONE), "%d * %d", a, b);
    }
    cr_assert_gt(overflows, SAMPLES / 100);
}

Test(math, dividing_is_exact_and_within_one_place_of_libfixmath)
{
    for (uint32_t i = 0; i < SAMPLES; i++) {
        fix16_t a = any_below(31);
        fix16_t b = any_below(31);
        if (b == 0)
            continue;
        fix16_t ours = fix_div(a, b);
        REQUIRE(ours == rounded((long double)a * FIX_ONE / b), "%d / %d", a, b);
        /* The library drops a divisor's low bits from 16 on. */
        REQUIRE(fix16_abs(ours) == FIX_MAX || fix16_abs(b) >= FIX(16) ||
                    llabs((int64_t)ours - fix16_div(a, b)) <= 1,
                "%d / %d", a, b);
    }
    cr_assert_eq(fix_div(5, 0), FIX_MAX);
    cr_assert_eq(fix_div(-5, 0), -FIX_MAX);
    cr_assert_eq(fix_div(0, 0), 0);
}

Test(math, a_square_root_is_the_floor_of_the_true_one)
{
    for (uint32_t i = 0; i < SAMPLES; i++) {
        uint64_t square = random_next(&seed) >> (i % 64);
        if (i % 3 == 0)
            square = (square >> 32) * (square >> 32) - (i % 2 == 0 && square >> 32 != 0);
        uint64_t root = wide_sqrt(square);
        REQUIRE(root * root <= square && square - root * root <= 2 * root, "sample %u", i);
    }
    cr_assert_eq(wide_sqrt(UINT64_MAX), UINT32_MAX);
    for (fix16_t value = 0; value < FIX(30000); value += 1 + value / 64)
        REQUIRE(llabs((int64_t)wide_sqrt((uint64_t)value << 16) - fix16_sqrt(value)) <= 1, "%d",
                value);
}

Test(math, the_table_of_inverse_roots_is_what_it_says)
{
    for (uint32_t i = 16; i <= 64; i++)
        cr_assert_eq(inverse_roots[i - 16], (uint32_t)roundl((1 << 30) / sqrtl(i / 64.0L)));
}

Test(math, sine_and_cosine_are_within_one_place_at_every_angle)
{
    for (int32_t angle = -TURN; angle <= TURN; angle++) {
        REQUIRE(fabsl(angle_sin(angle) - sinl(angle * RADIANS) * FIX_ONE) <= 1, "sin %d", angle);
        REQUIRE(fabsl(angle_cos(angle) - cosl(angle * RADIANS) * FIX_ONE) <= 1, "cos %d", angle);
    }
    cr_assert_eq(angle_sin(HALF_TURN), 0);
    cr_assert_eq(angle_sin(QUARTER_TURN), FIX_ONE);
    cr_assert_eq(angle_cos(INT32_MIN), FIX_ONE);
    cr_assert_eq(angle_cos(INT32_MAX), angle_cos(-1));
}

Test(math, an_arc_tangent_is_within_one_place_at_any_size)
{
    for (uint32_t i = 0; i < SAMPLES; i++) {
        lf_vec3 v = any_vector(31);
        long double exact = v.x == 0 && v.y == 0 ? 0 : atan2l(v.y, v.x) / RADIANS;
        REQUIRE(fabsl(remainderl(angle_atan2(v.y, v.x) - exact, TURN)) <= 1, "%d, %d", v.x, v.y);
    }
    cr_assert_eq(angle_atan2(INT32_MIN, INT32_MIN), DEGREES(225));
}

Test(math, a_vector_keeps_its_direction_at_a_new_length)
{
    for (uint32_t i = 0; i < SAMPLES; i++) {
        lf_vec3 v = any_vector(29);
        fix16_t length = any_below(26);
        lf_vec3 got = vec_with_length(v, length);
        long double ratio = vec_is_zero(v) ? 0 : length / length_of(v);
        long double slack = 0.6L + fabsl((long double)length) / 4e6L;
        REQUIRE(fabsl(got.x - v.x * ratio) <= slack && fabsl(got.y - v.y * ratio) <= slack &&
                    fabsl(got.z - v.z * ratio) <= slack,
                "%d %d %d to %d", v.x, v.y, v.z, length);
    }
    cr_assert(vec_equal(vec_unit((lf_vec3){0, -1, 0}), (lf_vec3){0, -FIX_ONE, 0}));
}

Test(math, the_quick_limit_leaves_short_vectors_alone_and_holds_long_ones)
{
    for (uint32_t i = 0; i < SAMPLES; i++) {
        lf_vec3 v = vec_flat(any_vector(27));
        fix16_t most = fix16_abs(any_below(22));
        lf_vec3 got = vec_limit_flat(v, most);
        long double wanted = fminl(length_of(v), most);
        REQUIRE(fabsl(length_of(got) - wanted) <= 1 + wanted / 2048, "%d %d to %d", v.x, v.y, most);
        REQUIRE(length_of(v) >= most - 1 || vec_equal(got, v), "%d %d to %d", v.x, v.y, most);
    }
}

Test(math, a_ticks_share_rounds_half_away_from_zero)
{
    for (uint32_t i = 0; i < SAMPLES; i++) {
        fix16_t rate = any_below(29);
        REQUIRE(per_tick(rate) == rounded(rate / 60.0L), "%d", rate);
    }
}

Test(math, distances_far_past_181_metres_do_not_wrap)
{
    const lf_vec3 origin = {0, 0, 0};
    cr_assert_not(vec_within((lf_vec3){FIX(256), 0, 0}, origin, FIX(10)));
    cr_assert_eq(vec_distance((lf_vec3){FIX(3000), FIX(-4000), 0}, origin), FIX(5000));
}

Test(math, turning_goes_the_short_way_round)
{
    cr_assert_eq(angle_approach(100, TURN - 100, 150), TURN - 50);
    cr_assert_eq(angle_approach(TURN - 100, 100, 500), 100);
}

Test(math, the_generator_is_splitmix64_and_covers_a_range_evenly)
{
    uint64_t state = 0;
    cr_assert_eq(random_next(&state), UINT64_C(0xe220a8397b1dcdaf));
    uint32_t counts[7] = {0};
    for (uint32_t i = 0; i < 70000; i++)
        counts[random_between(&state, -3, 3) + 3]++;
    for (uint32_t i = 0; i < 7; i++)
        cr_assert(counts[i] > 9600 && counts[i] < 10400);
    cr_assert_eq(random_between(&state, 5, 4), 5);
}
