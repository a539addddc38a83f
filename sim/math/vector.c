#include "sim/math/vector.h"

#define RATIO_BITS 30

static fix16_t scale_by_ratio(fix16_t value, int64_t ratio)
{
    int64_t product = value * ratio;
    return fix_saturate((product + (1 << (RATIO_BITS - 1)) - (product < 0)) >> RATIO_BITS);
}

lf_vec3 vec_with_length(lf_vec3 v, fix16_t length)
{
    int64_t square = vec_square(v);
    if (square == 0)
        return v;
    /* A short vector's length has too few bits to divide by. */
    for (; square < (int64_t)1 << 34; square *= 256)
        v = (lf_vec3){v.x * 16, v.y * 16, v.z * 16};
    int64_t ratio = (int64_t)length * (1 << RATIO_BITS) / wide_sqrt((uint64_t)square);
    return (lf_vec3){scale_by_ratio(v.x, ratio), scale_by_ratio(v.y, ratio),
                     scale_by_ratio(v.z, ratio)};
}
