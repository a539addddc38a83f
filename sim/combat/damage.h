/* Health, death and score. Nothing else lowers an actor's health or ends its life. */
#ifndef LOCKFIRE_SIM_COMBAT_DAMAGE_H
#define LOCKFIRE_SIM_COMBAT_DAMAGE_H

#include "sim/world/actors.h"

/* Whoever causes something. It outlives the actor, as a grenade outlives its thrower. */
typedef struct source {
    uint32_t actor;
    uint32_t team;
    int32_t seat;
} source;

#define THE_LEVEL ((source){NO_ACTOR, TEAM_NONE, NO_SEAT})

static inline source source_of(const actor *body)
{
    return (source){body->id, body->team, body->seat};
}

typedef enum zone {
    ZONE_HEAD,
    ZONE_BODY,
    ZONE_LIMB,
    ZONE_BLAST
} zone;

/* Whether the rules of teams let the one hurt the other. Nothing hurts a crate, or the dead. */
bool damage_allowed(const lf_world *world, source from, const actor *victim);

/* `amount` is before the factors for the zone and for `damage.scale`. */
void damage_deal(lf_world *world, source from, actor *victim, fix16_t amount, zone where,
                 lf_vec3 point);

void damage_heal(lf_world *world, actor *body, fix16_t amount);

/* Ends a life, whatever its health. */
void damage_kill(lf_world *world, source from, actor *victim);

/* The level's own way to kill: the void, a black hole, a deadly volume. While `damage.scale` is 0
 * it takes only crates and placed trackers, and sends anybody else back to where they spawned. */
void damage_destroy(lf_world *world, actor *body);

/* Counts a shot that found an enemy, if a player fired it. */
void damage_count_hit(const lf_world *world, source from, zone where);

#endif
