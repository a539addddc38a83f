#include "sim/physics/contacts.h"

#include "sim/physics/movement.h"
#include "sim/physics/overlap.h"

/* No AI shifts a player who stands still. Another player can, so nobody blocks a door for good. */
static bool holds_ground(const actor *body, const actor *other)
{
    return body->grounded && vec_is_zero(body->wish) && other->kind != LF_KIND_PLAYER &&
           other->kind != LF_KIND_CRATE;
}

/* The other body gives way first. Whatever it will not or cannot give, the player does. */
static void part(const lf_world *world, actor *body, actor *other)
{
    solid mine = solid_of(world->rules, body);
    solid theirs = solid_of(world->rules, other);
    lf_vec3 way_out = overlap_way_out(&theirs, &mine);
    if (vec_is_zero(way_out))
        return;
    if (theirs.mass != ANCHORED && holds_ground(body, other))
        mine.mass = ANCHORED;
    lf_vec3 given = overlap_share(&theirs, &mine, way_out);
    if (!vec_is_zero(given))
        given = movement_displace(world, other, given);
    movement_displace(world, body, vec_flat(vec_sub(given, way_out)));
}

void contacts_resolve(lf_world *world)
{
    const lf_rules *rules = world->rules;
    fix16_t reach =
        rules->character.radius + fix16_max(rules->character.radius, rules->crate.size / 2);
    actor *end = world->actors + world->match->actor_count;
    for (uint32_t seat = 0; seat < LF_MAX_PLAYERS; seat++) {
        actor *body = seat_living(world, seat);
        if (body == NULL)
            continue;
        lf_vec3 position = body->position;
        for (actor *other = world->actors; other < end; other++) {
            if (overlap_possible(position, other->position, reach) && other != body && other->alive)
                part(world, body, other);
        }
    }
}
