#include "sim/math/fixed.h"

const uint32_t inverse_roots[49] = {
    2147483648U, 2083365155U, 2024667000U, 1970666148U, 1920767767U, 1874477404U, 1831380208U,
    1791125178U, 1753413056U, 1717986918U, 1684624773U, 1653133683U, 1623345051U, 1595110809U,
    1568300315U, 1542797797U, 1518500250U, 1495315679U, 1473161629U, 1451963954U, 1431655765U,
    1412176548U, 1393471397U, 1375490368U, 1358187913U, 1341522400U, 1325455684U, 1309952745U,
    1294981364U, 1280511845U, 1266516759U, 1252970736U, 1239850262U, 1227133513U, 1214800200U,
    1202831433U, 1191209601U, 1179918260U, 1168942037U, 1158266544U, 1147878294U, 1137764631U,
    1127913670U, 1118314230U, 1108955787U, 1099828424U, 1090922784U, 1082230034U, 1073741824U};

uint32_t wide_sqrt(uint64_t square)
{
    if (square == 0)
        return 0;
    inverse_root inverse = wide_inverse_root(square);
    uint64_t top = (square << (2 * inverse.shift)) >> 32;
    uint64_t root = ((top * inverse.value) >> 30) >> inverse.shift;
    /* The estimate has 22 good bits, so a long root needs one of Newton's steps. */
    if (root >= 1U << 21)
        root = (root + square / root) / 2;
    root += root < UINT32_MAX;
    if (root > UINT32_MAX)
        root = UINT32_MAX;
    root -= root * root > square;
    root -= root * root > square;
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
