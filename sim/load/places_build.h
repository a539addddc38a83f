/* Drops a level's entities to the floor, and sorts them into a setup's places. */
#ifndef LOCKFIRE_SIM_LOAD_PLACES_BUILD_H
#define LOCKFIRE_SIM_LOAD_PLACES_BUILD_H

#include "sim/setup.h"
#include "sim/world/places.h"

/* The setup needs its geometry and its navigation. A list that the level has nothing for is empty,
 * and the caller must refuse the level if `places.h` says that it never is. */
places *places_create(const lf_setup *setup, lf_error *error);
void places_destroy(places *found);

#endif
