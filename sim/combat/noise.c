#include "sim/combat/noise.h"

#include "sim/ai/perception.h"
#include "sim/world/events.h"
#include "sim/world/roster.h"

void noise_make(lf_world *world, source from, lf_vec3 position, fix16_t loudness)
{
    if (loudness == 0)
        return;
    event_emit(world, (lf_event){.type = LF_EVENT_NOISE,
                                 .actor = from.actor,
                                 .position = position,
                                 .amount = loudness});
    fix16_t in_open = fix_mul(world->rules->ai.hearing, loudness);
    fix16_t blocked = fix_mul(world->rules->ai.hearing_blocked, loudness);
    roster_walk listeners = roster_enemies(world, from.team);
    for (actor *listener; (listener = roster_next(&listeners)) != NULL;) {
        if (!vec_within(vec_flat(listener->position), vec_flat(position),
                        fix16_max(in_open, blocked)) ||
            !perception_listens(listener))
            continue;
        lf_vec3 ears = actor_eyes(world->rules, listener);
        lf_vec3 nearest = {ears.x, ears.y, fix16_clamp(position.z, listener->position.z, ears.z)};
        if (vec_within(nearest, position, blocked) ||
            (vec_within(nearest, position, in_open) &&
             trace_clear(world->setup->geometry, ears, position)))
            perception_hear(world, listener, position);
    }
}
