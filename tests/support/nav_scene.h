/* Levels for the tests and benchmarks of navigation. A mistake fails the test. */
#ifndef LOCKFIRE_TESTS_SUPPORT_NAV_SCENE_H
#define LOCKFIRE_TESTS_SUPPORT_NAV_SCENE_H

#include "tests/support/nav_follower.h"
#include "tests/support/test_map.h"

/* A closed room, 20 m wide and 12 high, with a player's spawn at (-8, -8). */
test_map nav_scene_room(void);

/* A .map file, or else a built-in level. */
lf_level *nav_scene_level(const char *name);

/* A sandbox setup with the default rules, but for one if `key` is not NULL. Destroys the level. */
lf_setup *nav_scene_setup(lf_level *level, const char *key, const char *value);

/* The same from a map, which it empties, and with no rule changed. */
lf_setup *nav_scene_build(test_map *map);

/* Where a character who is dropped at the point stands. */
nav_spot nav_scene_spot(const lf_setup *setup, lf_vec3 point);

bool nav_scene_reaches(const lf_setup *setup, lf_vec3 from, lf_vec3 to);

/* Makes every sort of trip. Returns their outcome, which is TRIP_OUTCOME_COUNT unless they agree,
 * all their actions, and the player's ticks. */
trip nav_scene_trip(const lf_setup *setup, lf_vec3 from, lf_vec3 to);

/* A walled square of at least so many brushes, at a constant density: decks with stairs and ramps,
 * and boxes and leaning prisms at random. */
test_map nav_scene_town(uint32_t brushes, uint64_t seed);

/* A walled square of at least so many brushes: rolling hills, in triangles 8 m on a side. */
test_map nav_scene_hills(uint32_t brushes);

#endif
