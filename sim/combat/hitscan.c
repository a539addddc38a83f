/* The rifle and the pistol, whose shots land on the tick that they are fired. */
#include "sim/combat/weapons.h"

static void fire(lf_world *world, const shot *fired)
{
    fix16_t range = weapon_rules_of(world->rules, fired->weapon)->range;
    lf_vec3 end = vec_along(fired->start, fired->direction, range);
    strike found = strike_find(world, fired->from, fired->start, end);
    strike_land(world, fired->from, fired->weapon, &found, fired->damage);
}

const weapon_def rifle_weapon = {
    .rules = offsetof(lf_rules, rifle), .automatic = true, .fire = fire};
const weapon_def pistol_weapon = {.rules = offsetof(lf_rules, pistol), .fire = fire};
