/* The flow fields that lead a crowd to each player. The state holds only each field's goal and the
 * moment from which it applies. That notice lets the work be spread over the ticks before it. */
#ifndef LOCKFIRE_SIM_AI_FLOWS_H
#define LOCKFIRE_SIM_AI_FLOWS_H

#include "sim/world/world.h"

/* Bytes of scratch. */
size_t flows_size(const lf_setup *setup);

/* The system. */
void flows_follow_players(lf_world *world);

/* The complete field towards a seat's `flow_goal`. NULL when it has none, or when there are too
 * few actors for sharing to pay. */
const nav_flow *flows_towards(lf_world *world, uint32_t seat);

#endif
