/* What the level's volumes do to those inside them: pads, pushes, teleporters, lifts and hazards.
 */
#ifndef LOCKFIRE_SIM_PHYSICS_TRIGGERS_H
#define LOCKFIRE_SIM_PHYSICS_TRIGGERS_H

#include "sim/physics/mover.h"
#include "sim/world/world.h"

/* The system. */
void triggers_fire(lf_world *world);

/* Whether a lift carries the body on this tick, in which case it has set its velocity. It
 * takes down a player who crouches and an AI whose route says so, and all others up. */
bool triggers_lift(const lf_world *world, const actor *body, hull shape, mover *motion);

#endif
