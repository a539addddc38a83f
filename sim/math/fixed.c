#include "sim/math/fixed.h"

uint32_t wide_sqrt(uint64_t square)
{
    if (square == 0)
        return 0;
    /* The root lies in [2^half, 2^(half+1)), where a straight line comes within 4.2% of it. Each
     * of Newton's steps then squares the error, and never lands below the root. */
    uint32_t half = (63 - (uint32_t)__builtin_clzll(square)) / 2;
    uint64_t root = ((square >> half) + (UINT64_C(17) << half) / 8) / 3;
    root = (root + square / root) / 2;
    root = (root + square / root) / 2;
    if (half > 20)
        root = (root + square / root) / 2;
    if (root > UINT32_MAX)
        root = UINT32_MAX;
    while (root * root > square)
        root--;
    return (uint32_t)root;
}

bool fixed_self_test(void)
{
    /* Volatile, so that the answers come from the running code and not from the compiler. */
    volatile fix16_t half = FIX_ONE / 2;
    volatile int64_t negative = -3;
    return fix16_mul(half, 1) == 1 && fix16_mul(half, -1) == -1 && fix16_mul(half, 3) == 2 &&
           fix_mul(half, 1) == 1 && fix_mul(half, -1) == -1 && fix_mul(half, 3) == 2 &&
           fix16_sadd(FIX_MAX, half) == FIX_MAX && (negative >> 1) == -2;
}
