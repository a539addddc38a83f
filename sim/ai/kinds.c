#include "sim/ai/kinds.h"

static const kind_def mindless = {.rules = offsetof(lf_rules, dummy)};

static const kind_def *const kinds[KIND_COUNT] = {
    [LF_KIND_PLAYER] = &mindless,      [LF_KIND_CRATE] = &mindless,
    [LF_KIND_DUMMY] = &mindless,       [LF_KIND_TRACKER] = &tracker_kind,
    [LF_KIND_SOLDIER] = &soldier_kind, [LF_KIND_MARKSMAN] = &marksman_kind,
    [LF_KIND_TROOPER] = &trooper_kind, [LF_KIND_SENTRY] = &sentry_kind,
    [LF_KIND_GUARD] = &guard_kind,
};

const kind_def *kind_def_of(uint32_t kind)
{
    return kinds[kind];
}

const kind_rules *kind_rules_of(const lf_rules *rules, uint32_t kind)
{
    return (const kind_rules *)(const void *)((const uint8_t *)rules + kinds[kind]->rules);
}

thought kind_thought(lf_world *world, actor *self)
{
    /* Going by its ID spreads a crowd's thinking evenly over the ticks. */
    uint32_t interval = (uint32_t)world->rules->ai.think_interval;
    uint32_t wait = interval - (world->match->ticks + self->id) % interval;
    return (thought){
        .world = world,
        .rules = world->rules,
        .kind = kind_rules_of(world->rules, self->kind),
        .self = self,
        .mind = &self->mind,
        .target = actor_find_living(world, self->mind.target),
        .now = world_now(world),
        .wake_at = world_now(world) + (int32_t)wait * TICK,
    };
}

void kinds_think(lf_world *world)
{
    int32_t now = world_now(world);
    actor *end = world->actors + world->match->actor_count;
    for (actor *self = world->actors; self < end; self++) {
        if (self->think_at > now)
            continue;
        const behaviour *tree = kinds[self->kind]->tree;
        if (tree == NULL || !self->alive) {
            self->think_at = NEVER;
            continue;
        }
        thought ai = kind_thought(world, self);
        tree_think(tree, &ai);
        self->think_at = ai.wake_at;
    }
}
