/* A seeded generator, SplitMix64, whose whole state is one number of any value. Never draw twice in
 * one expression: compilers disagree about the order. */
#ifndef LOCKFIRE_SIM_MATH_RANDOM_H
#define LOCKFIRE_SIM_MATH_RANDOM_H

#include <stdint.h>

static inline uint64_t random_next(uint64_t *state)
{
    *state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t mixed = *state;
    mixed = (mixed ^ (mixed >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ (mixed >> 27)) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ (mixed >> 31);
}

/* From 0 to `count` - 1, and 0 when `count` is 0. */
static inline uint32_t random_below(uint64_t *state, uint32_t count)
{
    return (uint32_t)(((random_next(state) >> 32) * count) >> 32);
}

/* From `low` to `high`, both included, and `low` when `high` is below it. */
static inline int32_t random_between(uint64_t *state, int32_t low, int32_t high)
{
    uint32_t count = high < low ? 0 : (uint32_t)high - (uint32_t)low + 1;
    return (int32_t)((int64_t)low + random_below(state, count));
}

#endif
