#include "sim/physics/crates.h"

#include "sim/world/actors.h"
#include "sim/world/roster.h"

bool crates_support(lf_world *world, const actor *body, mover *motion)
{
    if (motion->velocity.z > 0)
        return false;
    hull shape = actor_hull(world->rules, body);
    hull box = kind_hull(world->rules, LF_KIND_CRATE);
    fix16_t reach = shape.radius + box.radius - CRATE_LEDGE / 2;
    lf_vec3 feet = motion->position;
    roster_walk crates = roster_team(world, TEAM_NONE);
    for (const actor *crate; (crate = roster_next(&crates)) != NULL;) {
        fix16_t top = crate->position.z + box.height;
        lf_vec3 apart = vec_sub(crate->position, feet);
        if (crate != body && top > feet.z && top <= body->position.z + CRATE_LEDGE &&
            fix16_abs(apart.x) < reach && fix16_abs(apart.y) < reach)
            feet.z = top;
    }
    if (feet.z == motion->position.z || !trace_fits(world->setup->geometry, feet, shape))
        return false;
    motion->position = feet;
    motion->velocity.z = 0;
    motion->grounded = true;
    return true;
}
