/* Binary angles, 65,536 to the turn, and their trigonometry, which is right to one unit in the
 * last place. Yaw 0 faces +X and a quarter turn faces +Y; positive pitch looks up. */
#ifndef LOCKFIRE_SIM_MATH_ANGLE_H
#define LOCKFIRE_SIM_MATH_ANGLE_H

#include "sim/math/vector.h"

#define TURN 65536
#define HALF_TURN 32768
#define QUARTER_TURN 16384

/* Constants that are not negative: DEGREES(90), and MILLIDEGREES(35500) for 35.5. */
#define MILLIDEGREES(thousandths) ((int32_t)(((int64_t)(thousandths)*TURN + 180000) / 360000))
#define DEGREES(whole) MILLIDEGREES((whole)*1000)

/* The same angle, from minus half a turn to just under half a turn. */
static inline int16_t angle_signed(int32_t angle)
{
    return (int16_t)((int32_t)(((uint32_t)angle + HALF_TURN) % TURN) - HALF_TURN);
}

/* Any number of turns is fine. */
fix16_t angle_sin(int32_t angle);
fix16_t angle_cos(int32_t angle);

/* The angle of the point (x, y), and 0 for the origin. */
uint16_t angle_atan2(int32_t y, int32_t x);

/* `from`, turned the short way towards `to` by at most `most`. */
uint16_t angle_approach(uint16_t from, uint16_t to, int32_t most);

lf_vec3 angle_direction(int32_t yaw, int32_t pitch);
uint16_t angle_yaw_of(lf_vec3 v);
int16_t angle_pitch_of(lf_vec3 v);

#endif
