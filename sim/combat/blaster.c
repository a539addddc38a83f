/* The blaster's bolt, which flies straight and hurts what it touches. */
#include "sim/combat/projectiles.h"

static void collide(lf_world *world, projectile *bolt, const strike *found)
{
    projectile_spend(bolt);
    strike_land(world, projectile_source(bolt), LF_WEAPON_BLASTER, found, bolt->damage);
}

const weapon_def blaster_weapon = {
    .rules = offsetof(lf_rules, blaster),
    .automatic = true,
    .fire = projectile_launch,
    .collide = collide,
    .expire = projectile_vanish,
};
