/* The middle of the screen: the crosshair, hits dealt, and where hurts came from. */
#include "render/hud/parts.h"

#define LEAST_GAP 4.0F
#define HURT_RADIUS 120.0F
#define HURT_EDGE 90.0F

/* Four ticks around the middle, outlined so that they show against anything. */
static void draw_ticks(canvas *target, float gap, float length, float angle, rgba color)
{
    spot middle = box_middle(canvas_bounds(target));
    rgba outline = theme_fade(COLOR_INK, 0.75F * (float)(color & 0xFFU) / 255);
    /* In a small window they keep their pixels, or they would fade into the scene. */
    float unit = fmaxf(1 / canvas_scale(target), 1);
    float end = gap + length * unit;
    for (int32_t i = 0; i < 4; i++) {
        float way = angle + (float)i / 4;
        shape_line(target, shape_orbit(middle, gap - unit, way),
                   shape_orbit(middle, end + unit, way), 4 * unit, outline);
        shape_line(target, shape_orbit(middle, gap, way), shape_orbit(middle, end, way), 2 * unit,
                   color);
    }
}

/* The ticks stand on the circle that the weapon's cone covers. */
static void draw_crosshair(const hud_painter *paint)
{
    canvas *target = paint->target;
    spot middle = box_middle(canvas_bounds(target));
    float spread = tanf(space_radians(paint->player.spread)) *
                   camera_focal_length(paint->frame->view) / canvas_scale(target);
    draw_ticks(target, LEAST_GAP + spread, 8, 0, COLOR_TEXT);
    shape_disc(target, middle, 2.2F, theme_fade(COLOR_INK, 0.5F));
    shape_disc(target, middle, 1.2F, COLOR_TEXT);

    if (paint->player.reload_ticks > 0 && paint->player.reload_total_ticks > 0) {
        float left = (float)paint->player.reload_ticks / (float)paint->player.reload_total_ticks;
        shape_arc(target, middle, 26, 3, 0, 1, COLOR_PLATE);
        shape_arc(target, middle, 26, 3, 0, 1 - left, COLOR_ACCENT);
    }
}

static void draw_hurt_edges(const hud_painter *paint, float strength)
{
    rgba red = theme_fade(COLOR_DANGER, 0.4F * strength);
    rgba clear = theme_fade(COLOR_DANGER, 0);
    box frame = canvas_bounds(paint->target);
    shape_blend(paint->target, box_cut_left(&frame, HURT_EDGE, 0),
                (rgba[]){red, clear, clear, red});
    shape_blend(paint->target, box_cut_right(&frame, HURT_EDGE, 0),
                (rgba[]){clear, red, red, clear});
}

static void draw_hurt_direction(const hud_painter *paint, const hurt_mark *mark, vec3s own)
{
    float bearing = space_yaw_of(glms_vec3_sub(mark->source, own));
    float angle = (paint->frame->view->yaw - bearing) / FULL_TURN;
    spot middle = box_middle(canvas_bounds(paint->target));
    rgba color = theme_fade(COLOR_DANGER, 1.5F * mark->seconds / HUD_HURT_SECONDS);
    shape_arc(paint->target, middle, HURT_RADIUS, 5, angle - 0.05F, angle + 0.05F, color);
    shape_arrow(paint->target, shape_orbit(middle, HURT_RADIUS + 9, angle), 8, angle, color);
}

void hud_draw_reticle(const hud_painter *paint)
{
    const hud *memory = paint->memory;
    actor_view own;
    if (!paint->frame->crosshair ||
        !view_find_actor(paint->frame->world, paint->player.actor, &own))
        return;
    if (memory->hurts[0].seconds > 0)
        draw_hurt_edges(paint, memory->hurts[0].seconds / HUD_HURT_SECONDS);
    for (size_t i = 0; i < HUD_HURT_MARKS; i++)
        if (memory->hurts[i].seconds > 0 && memory->hurts[i].has_source)
            draw_hurt_direction(paint, &memory->hurts[i], space_vector(own.position));
    if (own.alive)
        draw_crosshair(paint);
    if (memory->hit_seconds > 0) {
        float fresh = memory->hit_seconds / HUD_HIT_SECONDS;
        draw_ticks(paint->target, 13 - 3 * fresh, 9, 0.125F,
                   theme_fade(memory->hit_color, 2 * fresh));
    }
}
