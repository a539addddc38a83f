/* Steering in the air, shared by the step and by the rides that navigation tries out. */
#ifndef LOCKFIRE_SIM_PHYSICS_AIR_CONTROL_H
#define LOCKFIRE_SIM_PHYSICS_AIR_CONTROL_H

#include "sim/math/vector.h"

/* The velocity after one tick. It steers, but adds no speed beyond the wish. */
lf_vec3 air_control_apply(const lf_rules *rules, lf_vec3 velocity, lf_vec3 wish);

/* The wish of a traveller whom a pad has just thrown: to press on the way that it throws, or if
 * that is straight up the way that they came. Many pads throw along a wall, and count on this to
 * get their rider over its top. */
lf_vec3 air_control_lean(lf_vec3 thrown, lf_vec3 approach);

#endif
