/* Turns each player's input into a stance, a facing and a wish to move. */
#ifndef LOCKFIRE_SIM_PHYSICS_CONTROLS_H
#define LOCKFIRE_SIM_PHYSICS_CONTROLS_H

#include "sim/world/world.h"

void controls_apply(lf_world *world, const lf_input inputs[LF_MAX_PLAYERS]);

/* Crouches, or stands up if there is room overhead. */
void controls_crouch(const lf_world *world, actor *body, bool crouch);

#endif
