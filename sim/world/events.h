/* Events tell the outside what happened in a tick. The step never reads them. */
#ifndef LOCKFIRE_SIM_WORLD_EVENTS_H
#define LOCKFIRE_SIM_WORLD_EVENTS_H

#include "sim/world/world.h"

/* Adds an event, and stamps it with the tick. Past the tick's capacity it is dropped. */
void event_emit(lf_world *world, lf_event event);

#endif
