/* The pebble, which hurts nobody. Its first impact makes a noise and pushes loose bodies. */
#include "sim/combat/noise.h"
#include "sim/combat/projectiles.h"
#include "sim/physics/movement.h"

static void push_loose_bodies(lf_world *world, const projectile *pebble)
{
    const lf_rules *rules = world->rules;
    for (uint32_t i = 0; i < world->match->actor_count; i++) {
        actor *body = &world->actors[i];
        if (!body->alive || !actor_is_loose(body))
            continue;
        lf_vec3 nearest = actor_nearest_point(rules, body, pebble->position);
        lf_vec3 away = vec_flat(vec_sub(body->position, pebble->position));
        if (vec_within(nearest, pebble->position, rules->pebble.radius) &&
            trace_clear(world->setup->geometry, pebble->position, nearest))
            movement_kick(body, vec_with_length(away, rules->pebble.push));
    }
}

static void collide(lf_world *world, projectile *pebble, const strike *found)
{
    bool first = !pebble->bounced;
    projectile_bounce(world, pebble, found);
    if (!first)
        return;
    noise_make(world, projectile_source(pebble), found->point,
               world->rules->pebble.impact_loudness);
    push_loose_bodies(world, pebble);
}

const weapon_def pebble_weapon = {
    .rules = offsetof(lf_rules, pebble),
    .automatic = true,
    .fire = projectile_launch,
    .loose = true,
    .collide = collide,
    .expire = projectile_vanish,
};
