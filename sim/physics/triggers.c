#include "sim/physics/triggers.h"

#include "sim/combat/projectiles.h"
#include "sim/level/volumes.h"
#include "sim/physics/movement.h"
#include "sim/world/events.h"
#include "sim/world/places.h"
#include "sim/world/spawn.h"

#define HURT_DEFAULT FIX(5)
#define HURT_OUTRIGHT FIX(1000)

/* The first volume of each sort that a body touches, and the worst dose among its hazards. */
typedef struct touch {
    const entity *pad, *teleporter;
    bool hazard, deadly;
    fix16_t dose;
} touch;

static void add_dose(touch *found, fix16_t dose)
{
    found->hazard = true;
    found->dose = fix16_max(found->dose, dose);
}

static touch touch_at(const lf_world *world, lf_vec3 position, hull shape)
{
    const lf_setup *setup = world->setup;
    touch found = {0};
    uint32_t brushes[VOLUME_CAPACITY];
    uint32_t count =
        trace_touching(setup->geometry, position, shape,
                       CONTENTS_TRIGGER | CONTENTS_LAVA | CONTENTS_SLIME, brushes, VOLUME_CAPACITY);
    for (uint32_t i = 0; i < count; i++) {
        const brush *touched = &setup->level->brushes[brushes[i]];
        if ((touched->contents & CONTENTS_TRIGGER) == 0) {
            bool lava = (touched->contents & CONTENTS_LAVA) != 0;
            add_dose(&found, lava ? world->rules->damage.lava : world->rules->damage.slime);
        }
        if (touched->entity == NO_ENTITY)
            continue;
        const entity *volume = &setup->level->entities[touched->entity];
        if ((volume->type == ENTITY_LAUNCH || volume->type == ENTITY_PUSH) && found.pad == NULL)
            found.pad = volume;
        if (volume->type == ENTITY_TELEPORT && volume->target != NO_ENTITY &&
            found.teleporter == NULL)
            found.teleporter = volume;
        if (volume->type == ENTITY_HURT) {
            fix16_t dose = (volume->given & GIVEN_DAMAGE) != 0 ? volume->damage : HURT_DEFAULT;
            add_dose(&found, dose);
            found.deadly |= dose >= HURT_OUTRIGHT;
        }
    }
    return found;
}

/* Sets `velocity` to what the pad gives, and notes the pad in `last`. False if it gives nothing. */
static bool ride_pad(lf_world *world, const entity *pad, bool loose, int32_t *last,
                     lf_vec3 *velocity, lf_event event)
{
    int32_t index = pad == NULL ? NO_ENTITY : (int32_t)(pad - world->setup->level->entities);
    bool entered = index != *last;
    *last = index;
    if (pad == NULL || (pad->type == ENTITY_LAUNCH && !entered))
        return false;
    if (pad->type == ENTITY_PUSH) {
        event.vector = volume_push_velocity(world->rules, pad);
    } else {
        event.vector = vec_clamp_each(volume_launch_velocity(world->rules, pad), SPEED_LIMIT);
        if (loose)
            event.vector = vec_add(event.vector, *velocity);
    }
    *velocity = event.vector = vec_clamp_each(event.vector, SPEED_LIMIT);
    if (entered)
        event_emit(world, event);
    return true;
}

static void suffer(lf_world *world, actor *body, const touch *found)
{
    int32_t now = world_now(world);
    if (!found->hazard) {
        body->hazard_at = 0;
    } else if (found->deadly) {
        damage_destroy(world, body);
    } else if (body->hazard_at <= now) {
        int32_t due = now - body->hazard_at < TICK ? body->hazard_at : now;
        body->hazard_at = due + world->rules->damage.hazard_interval;
        damage_deal(world, THE_LEVEL, body, found->dose, ZONE_BODY, body->position);
    }
}

static void act_on(lf_world *world, actor *body)
{
    touch found = {0};
    if (!body->in_open)
        found = touch_at(world, body->position, actor_hull(world->rules, body));
    lf_event launch = {.type = LF_EVENT_LAUNCH, .actor = body->id, .position = body->position};
    if (ride_pad(world, found.pad, actor_is_loose(body), &body->pad, &body->velocity, launch))
        body->grounded = body->riding = body->resting = false;
    if (found.teleporter != NULL)
        spawn_teleport(world, body, (uint32_t)found.teleporter->target);
    else
        suffer(world, body, &found);
}

void triggers_fire(lf_world *world)
{
    if (!world->setup->places->has_volumes)
        return;
    for (uint32_t i = 0; i < world->match->actor_count; i++) {
        actor *body = &world->actors[i];
        if (body->alive && (!body->in_open || body->pad != NO_ENTITY || body->hazard_at != 0))
            act_on(world, body);
    }
    for (uint32_t i = 0; i < world->match->projectile_count; i++) {
        projectile *flying = &world->projectiles[i];
        if (!projectile_is_loose(flying))
            continue;
        touch found = touch_at(world, flying->position, (hull){0, 0});
        lf_event launch = {.type = LF_EVENT_LAUNCH, .position = flying->position};
        ride_pad(world, found.pad, true, &flying->pad, &flying->velocity, launch);
    }
}

bool triggers_lift(const lf_world *world, hull shape, mover *motion)
{
    return world->setup->places->has_lifts && volume_lifts_carry(world->setup, shape, motion);
}
