/* Finding a `func_cover` wall, and the point to hide at behind it. */
#ifndef LOCKFIRE_SIM_AI_LOW_WALLS_H
#define LOCKFIRE_SIM_AI_LOW_WALLS_H

#include "sim/ai/thought.h"

/* Casts the sweep's ray as it stands `elapsed` into a sweep. True, with the wall's brush, if it
 * meets one. */
bool low_wall_sweep(const thought *ai, int32_t elapsed, uint32_t *wall);

/* An `info_hide` beside the wall, or else the ground on its side away from the threat. */
bool low_wall_hide_point(const thought *ai, uint32_t wall, nav_spot *spot);

/* The first hostile player with a clear ray to the eyes of somebody crouched there, or NULL. */
actor *low_wall_watcher(const thought *ai, lf_vec3 spot);

#endif
