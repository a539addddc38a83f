/* Moves every actor for one tick: it turns, speeds up towards its wish, and goes through the level.
 * On open floor that needs no trace, which is what makes a horde cheap. */
#ifndef LOCKFIRE_SIM_PHYSICS_MOVEMENT_H
#define LOCKFIRE_SIM_PHYSICS_MOVEMENT_H

#include "sim/physics/mover.h"
#include "sim/world/world.h"

void movement_run(lf_world *world);

/* Adds to a body's velocity. One on the ground leaves it if that sends it upward. */
void movement_kick(actor *body, lf_vec3 change);

/* Moves a body sideways at once, as far as the level allows, and returns how far that was. */
lf_vec3 movement_displace(const lf_world *world, actor *body, lf_vec3 offset);

/* Whether a point has fallen, or flown, out of the level. */
bool movement_outside(const lf_world *world, lf_vec3 position);

#endif
