/* What players pick up: power-ups, which come back, and stealth's objective, which is carried. */
#ifndef LOCKFIRE_SIM_COMBAT_PICKUPS_H
#define LOCKFIRE_SIM_COMBAT_PICKUPS_H

#include "sim/world/world.h"

/* The system. Of two players who touch a pickup on one tick, the lower seat takes it. */
void pickups_collect(lf_world *world);

/* Lets go of the objective, if that seat has it. */
void pickups_drop(lf_world *world, uint32_t seat);

entity_type pickup_type(const lf_world *world, uint32_t index);
const char *pickup_name(entity_type type);
bool pickup_available(const lf_world *world, uint32_t index);

#endif
