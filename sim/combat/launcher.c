/* The launcher's grenade, which explodes on impact or when its fuse ends. */
#include "sim/combat/blast.h"
#include "sim/combat/projectiles.h"

static void explode(lf_world *world, projectile *grenade)
{
    source thrower = projectile_source(grenade);
    projectile_spend(grenade);
    blast_set_off(world, (blast){thrower, thrower, grenade->position, grenade->damage,
                                 world->rules->launcher.radius});
}

static void collide(lf_world *world, projectile *grenade, const strike *found)
{
    if (world->rules->launcher.impact) {
        strike_report(world, projectile_source(grenade), LF_WEAPON_LAUNCHER, found);
        explode(world, grenade);
    } else {
        projectile_bounce(world, grenade, found);
    }
}

const weapon_def launcher_weapon = {
    .rules = offsetof(lf_rules, launcher),
    .automatic = true,
    .fire = projectile_launch,
    .loose = true,
    .collide = collide,
    .expire = explode,
};
