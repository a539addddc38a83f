#include "render/scene/bursts.h"

#define GRAVITY 9.8F

/* From 0 to 1, quickly at first. */
static float swell(float age)
{
    float left = 1 - glm_clamp_zo(age);
    return 1 - left * left * left;
}

/* A velocity away from the surface. */
static vec3s scatter(burst *shape, float least, float most)
{
    vec3s way = space_along(dice_direction(&shape->seed), shape->vector, 0.9F);
    return glms_vec3_scale_as(way, dice_between(&shape->seed, least, most));
}

static vec3s thrown(vec3s from, vec3s velocity, float seconds)
{
    return space_raised(space_along(from, velocity, seconds), -GRAVITY / 2 * seconds * seconds);
}

static void draw_tumbling(sketch *frame, shape_kind form, vec3s centre, float size, float turn,
                          colour tint, float glow)
{
    sketch_solid(frame, form, glms_scale_uni(space_frame(centre, turn, 1.3F * turn), size), tint,
                 glow);
}

void burst_tracer(sketch *frame, burst shape)
{
    float head = fminf(0.35F + 1.3F * shape.age, 1);
    float tail = glm_pow2(shape.age);
    vec3s from = glms_vec3_lerp(shape.vector, shape.position, tail);
    vec3s to = glms_vec3_lerp(shape.vector, shape.position, head);
    sketch_streak(frame, from, to, 0.07F, ink_light(shape.tint, 1));
    sketch_streak(frame, glms_vec3_center(from, to), to, 0.03F, ink_glow(0xFFFFFF, 0.8F));
}

void burst_sparks(sketch *frame, burst shape)
{
    vec3s origin = space_along(shape.position, shape.vector, 0.06F);
    sketch_spot(frame, origin, 0.3F * (1 - shape.age), ink_light(0xFFF2CC, 1 - 3 * shape.age));
    for (uint32_t i = 0; i < 7; i++) {
        vec3s velocity = scatter(&shape, 2.5F, 6);
        sketch_streak(frame, thrown(origin, velocity, shape.seconds * 0.6F),
                      thrown(origin, velocity, shape.seconds + 0.02F), 0.03F,
                      ink_light(shape.tint, 2 * (1 - shape.age)));
    }
}

void burst_dust(sketch *frame, burst shape)
{
    for (uint32_t i = 0; i < 3; i++) {
        vec3s at = space_along(shape.position, scatter(&shape, 0.15F, 0.45F), swell(shape.age));
        draw_tumbling(frame, SHAPE_LUMP, space_raised(at, 0.15F * shape.age),
                      0.26F * swell(3 * shape.age) * (1 - shape.age), (float)i + shape.age,
                      0xE3DCD0, 0.3F);
    }
}

void burst_splash(sketch *frame, burst shape)
{
    sketch_spot(frame, space_along(shape.position, frame->axes.forward, -0.25F),
                0.3F * shape.size * (0.4F + swell(3 * shape.age)),
                ink_ring(shape.tint, 1 - 3 * shape.age, 0.5F));
    for (uint32_t i = 0; i < (uint32_t)(7 * shape.size); i++) {
        vec3s velocity = space_raised(scatter(&shape, 1, 3), 0.8F);
        float size = dice_between(&shape.seed, 0.05F, 0.1F) * sqrtf(shape.size);
        draw_tumbling(frame, SHAPE_GEM, thrown(shape.position, velocity, shape.seconds + 0.02F),
                      size * (1 - glm_pow2(shape.age)), (float)i + 9 * shape.seconds, shape.tint,
                      0.8F);
    }
}

void burst_mark(sketch *frame, burst shape)
{
    ink soot = ink_paint(0x1C1A24, 0.7F * fminf(4 * (1 - shape.age), 1));
    soot.softness = 0.6F;
    sketch_decal(frame, shape.position, shape.vector, shape.size, soot);
}

/* Balls of fire that swell, cool into smoke, rise and shrink away. */
static void draw_fireball(sketch *frame, burst *shape)
{
    for (uint32_t i = 0; i < 18; i++) {
        vec3s way = dice_direction(&shape->seed);
        way.z = 0.75F * way.z + 0.3F;
        float out = dice_between(&shape->seed, 0.15F, 1);
        float age = shape->age / dice_between(&shape->seed, 0.6F, 1);
        float cooled = age * (0.45F + 1.1F * out);
        if (age >= 1)
            continue;
        vec3s at = space_along(shape->position, way, 0.5F * shape->size * out * swell(2.5F * age));
        at.z += 0.3F * shape->size * age * age;
        float size = shape->size * (0.5F - 0.22F * out) * swell(0.18F + 5 * age) * (1 - age * age);
        /* One that would swallow the camera gives way. */
        size = fminf(size, glms_vec3_distance(at, frame->view.position) - 0.8F);
        colour tint =
            colour_mix(colour_mix(0xFFF7C9, 0xFFB52E, 6 * cooled), 0xF2541F, 5 * cooled - 0.8F);
        float smoke = glm_clamp_zo(5 * cooled - 2);
        if (size > 0)
            draw_tumbling(frame, SHAPE_BALL, at, size, (float)i + age,
                          colour_mix(tint, 0x736E7D, smoke), 0.8F - 0.7F * smoke);
    }
}

void burst_explosion(sketch *frame, burst shape)
{
    draw_fireball(frame, &shape);
    float blaze = glm_clamp_zo(1 - 3.5F * shape.age);
    sketch_spot(frame, shape.position, 0.9F * shape.size, ink_glow(0xFFB347, blaze));
    sketch_flash(frame, space_raised(shape.position, 0.7F), 2.4F * shape.size, 0xFFA347,
                 1.8F * blaze);
    shape.vector = glms_vec3_scale(SPACE_UP, 0.7F);
    for (uint32_t i = 0; i < 16; i++) {
        vec3s velocity = scatter(&shape, 1.3F * shape.size, 3 * shape.size);
        sketch_streak(frame, thrown(shape.position, velocity, fmaxf(shape.seconds - 0.07F, 0)),
                      thrown(shape.position, velocity, shape.seconds), 0.07F,
                      ink_light(0xFFC45C, 2 - 4 * shape.age));
    }
}

void burst_ripple(sketch *frame, burst shape)
{
    sketch_decal(frame, shape.position, shape.vector, shape.size * swell(0.05F + shape.age),
                 ink_ring(shape.tint, 1 - shape.age, 0.04F + 0.2F * (1 - shape.age)));
}

void burst_beam(sketch *frame, burst shape)
{
    float left = 1 - shape.age;
    for (uint32_t i = 0; i < 3; i++)
        sketch_decal(frame, space_raised(shape.position, 0.9F * (float)i * swell(shape.age)),
                     SPACE_UP, 0.8F - 0.15F * (float)i * shape.age,
                     ink_ring(shape.tint, left, 0.25F));
    for (uint32_t i = 0; i < 12; i++) {
        vec3s at =
            space_along(shape.position, space_direction((float)i * FULL_TURN / 12, 0), 0.55F);
        at.z += dice_between(&shape.seed, 1, 3) * swell(shape.age);
        sketch_streak(frame, space_raised(at, -left), at, 0.07F,
                      ink_light(shape.tint, 1.5F * left));
    }
    sketch_flash(frame, space_raised(shape.position, 1), 4, shape.tint, 1.5F * left);
}
