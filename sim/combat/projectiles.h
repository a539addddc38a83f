/* Shots that take time to fly. Each tick sweeps the whole of a projectile's way, so none tunnels.
 * What happens when one lands is its weapon's business. */
#ifndef LOCKFIRE_SIM_COMBAT_PROJECTILES_H
#define LOCKFIRE_SIM_COMBAT_PROJECTILES_H

#include "sim/combat/weapons.h"

/* The system. */
void projectiles_fly(lf_world *world);

/* In a full pool, the oldest projectile vanishes to make way. */
void projectile_launch(lf_world *world, const shot *fired);

void projectile_bounce(lf_world *world, projectile *flying, const strike *found);

/* Adds to its velocity. */
void projectile_kick(projectile *flying, lf_vec3 change);

/* Both end it. The first says so in an impact event, with no surface. */
void projectile_vanish(lf_world *world, projectile *flying);

static inline void projectile_spend(projectile *flying)
{
    flying->weapon = LF_WEAPON_NONE;
}

static inline bool projectile_is_loose(const projectile *flying)
{
    return flying->weapon != LF_WEAPON_NONE && weapon_def_of(flying->weapon)->loose;
}

static inline source projectile_source(const projectile *flying)
{
    return (source){flying->owner, flying->team, flying->seat};
}

#endif
