#include "sim/ai/aim.h"

#include "sim/ai/perception.h"
#include "sim/combat/weapons.h"

/* A weapon points this far to either side of the body that holds it. */
#define ARM_SWING DEGREES(25)

/* The chest, or the head of somebody who shows no more, and ahead of them for a slow shot. */
static lf_vec3 aim_point(const thought *ai, lf_vec3 eyes)
{
    if (ai->target == NULL || !ai->mind->sees)
        return vec_raised(ai->mind->last_known, ai->rules->damage.leg_height);
    lf_vec3 point = actor_chest(ai->rules, ai->target);
    if (!perception_line_is_clear(ai->world, ai->self, ai->target, point))
        point = actor_eyes(ai->rules, ai->target);
    fix16_t speed = weapon_rules_of(ai->rules, ai->self->arms.weapon)->speed;
    if (speed == 0)
        return point;
    fix16_t seconds = fix16_min(fix_div(vec_distance(eyes, point), speed), FIX_ONE);
    return vec_along(point, vec_flat(ai->target->velocity), seconds);
}

static lf_vec3 with_error(const thought *ai, lf_vec3 offset)
{
    fix16_t most = fix16_min(fix_div(vec_length(offset), ai->kind->accuracy), POSITION_LIMIT);
    offset.x += world_random(ai->world, -most, most);
    offset.y += world_random(ai->world, -most, most);
    offset.z += world_random(ai->world, -most, most);
    return offset;
}

bool aim_and_fire(thought *ai)
{
    actor *self = ai->self;
    thought_face(ai, ai->mind->last_known);
    bool fires = weapon_ready(ai->world, self) &&
                 fix16_abs(angle_signed(self->wish_yaw - self->yaw)) <= ARM_SWING;
    if (fires) {
        lf_vec3 eyes = actor_eyes(ai->rules, self);
        lf_vec3 offset = vec_sub(aim_point(ai, eyes), eyes);
        self->pitch = angle_pitch_of(offset);
        offset = with_error(ai, offset);
        weapon_fire(ai->world, self,
                    vec_is_zero(offset) ? angle_direction(self->yaw, 0) : vec_unit(offset));
    }
    thought_reached(ai, weapon_ready_at(self));
    return fires;
}
