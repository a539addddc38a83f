#include "sim/physics/ledges.h"

#include "sim/world/actors.h"

/* More than a shove or a sidestep covers before the crowd is next looked at. */
#define STRIDE MILLI(500)

static bool leads_off(const nav *mesh, const actor *body, lf_vec3 direction)
{
    if (vec_is_zero(direction))
        return false;
    lf_vec3 point = vec_add(body->position, vec_with_length(direction, STRIDE));
    bool clear = false;
    nav_spot end = nav_walk(mesh, actor_spot(body), point, &clear);
    return !clear && (nav_areas(mesh)[end.area].flags & AREA_EXPOSED) != 0;
}

void ledges_hold_back(const nav *mesh, actor *body)
{
    if (body->area == NO_AREA || (nav_areas(mesh)[body->area].flags & AREA_EXPOSED) == 0 ||
        body->kind == LF_KIND_CRATE || !body->grounded)
        return;
    if (leads_off(mesh, body, body->shove))
        body->shove = (lf_vec3){0};
    lf_vec3 detour = {body->sidestep * body->wish.y, -body->sidestep * body->wish.x, 0};
    if (leads_off(mesh, body, detour))
        body->sidestep = 0;
}
