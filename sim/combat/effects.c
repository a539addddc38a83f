#include "sim/combat/effects.h"

#include "sim/combat/damage.h"

typedef struct effect_def {
    int32_t interval, count;
    fix16_t healing; /* on each tick of the effect */
} effect_def;

static effect_def effect_def_of(const lf_rules *rules, effect_type type)
{
    const effect_def effects[EFFECT_COUNT] = {
        [EFFECT_REGENERATION] = {rules->regeneration.interval, rules->regeneration.count,
                                 rules->regeneration.amount},
        /* The controls look at whether it is on. */
        [EFFECT_BOOST] = {rules->boost.duration, 1, 0},
    };
    return effects[type];
}

void effect_start(const lf_world *world, actor *body, effect_type type)
{
    effect_def def = effect_def_of(world->rules, type);
    body->effects[type] = (effect){world_now(world) + def.interval, (uint32_t)def.count};
}

int32_t effect_time_left(const lf_world *world, const actor *body, effect_type type)
{
    const effect *running = &body->effects[type];
    if (running->left == 0)
        return 0;
    int64_t later = (int64_t)(running->left - 1) * effect_def_of(world->rules, type).interval;
    return fix16_max(fix_saturate(running->next_at + later - world_now(world)), 0);
}

static void tick(lf_world *world, actor *body, effect_type type)
{
    effect_def def = effect_def_of(world->rules, type);
    effect *running = &body->effects[type];
    running->left--;
    running->next_at = running->left > 0 ? running->next_at + def.interval : 0;
    if (def.healing > 0)
        damage_heal(world, body, def.healing);
}

void effects_tick(lf_world *world)
{
    int32_t now = world_now(world);
    actor *end = world->actors + world->match->actor_count;
    for (actor *body = world->actors; body < end; body++) {
        if ((body->effects[EFFECT_REGENERATION].left | body->effects[EFFECT_BOOST].left) == 0 &&
            body->health != 0)
            continue;
        /* A poke or a snapshot can leave somebody alive with no health. */
        if (body->health == 0 && body->alive)
            damage_kill(world, THE_LEVEL, body);
        for (effect_type type = 0; type < EFFECT_COUNT; type++) {
            if (body->effects[type].left > 0 && body->effects[type].next_at <= now)
                tick(world, body, type);
        }
    }
}
