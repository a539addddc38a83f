/* What has just happened: the kill feed, the banner and the subtitle. */
#include "render/hud/parts.h"

#include <stdio.h>

#define FADE_SECONDS 0.4F
#define LONGEST_NAME 130.0F
#define LINK_HEIGHT 30.0F

typedef struct title {
    char text[HUD_PHRASE_SIZE];
    rgba color;
} title;

static title title_of(const hud_painter *paint, somebody who)
{
    title name = {.color = who.friendly ? COLOR_FRIEND : COLOR_DANGER};
    if (!who.known)
        return name;
    if (who.seat != VIEW_NO_SEAT) {
        (void)snprintf(name.text, sizeof name.text, "%s", hud_name(paint->frame, who.seat));
        name.color = who.seat == paint->frame->seat ? COLOR_TEXT : COLOR_FRIEND;
        return name;
    }
    (void)snprintf(name.text, sizeof name.text, "%s", label_name(lf_kind_name(who.kind)).text);
    return name;
}

static void draw_feed_line(const hud_painter *paint, box row, const feed_line *line)
{
    canvas *target = paint->target;
    float opacity = line->seconds / FADE_SECONDS;
    title killer = title_of(paint, line->killer);
    title victim = title_of(paint, line->victim);
    if (!line->killer.known)
        killer = (title){"Mishap", COLOR_MUTED};
    float killer_width = fminf(label_width(target, FONT_SMALL, killer.text), LONGEST_NAME);
    float victim_width = fminf(label_width(target, FONT_SMALL, victim.text), LONGEST_NAME);

    box plate = box_cut_right(&row, killer_width + victim_width + 46, 0);
    shape_plate(target, plate, 6, theme_fade(COLOR_PLATE, opacity));
    box rest = box_inset(plate, 10, 0);
    label_draw(target, box_cut_left(&rest, killer_width, 0), FONT_SMALL, ALIGN_LEFT,
               theme_fade(killer.color, opacity), "%s", killer.text);
    label_draw(target, box_cut_right(&rest, victim_width, 0), FONT_SMALL, ALIGN_LEFT,
               theme_fade(victim.color, opacity), "%s", victim.text);
    shape_arrow(target, box_middle(rest), 5, 0.25F, theme_fade(COLOR_MUTED, opacity));
}

static void draw_banner(const hud_painter *paint, const announcement *banner)
{
    float opacity = banner->seconds / FADE_SECONDS;
    box band = box_around((spot){box_middle(paint->area).x, paint->area.y + 122}, 640, 60);
    rgba dark = theme_fade(COLOR_PLATE, opacity);
    rgba clear = theme_fade(COLOR_PLATE, 0);
    box right = band;
    shape_blend(paint->target, box_cut_left(&right, band.w / 2, 0),
                (rgba[]){clear, dark, dark, clear});
    shape_blend(paint->target, right, (rgba[]){dark, clear, clear, dark});
    label_draw(paint->target, band, FONT_TITLE, ALIGN_CENTER, theme_fade(banner->color, opacity),
               "%s", banner->text);
}

static void draw_subtitle(const hud_painter *paint, const announcement *subtitle)
{
    canvas *target = paint->target;
    float opacity = subtitle->seconds / FADE_SECONDS;
    title speaker = title_of(paint, subtitle->speaker);
    float name = subtitle->speaker.known ? label_width(target, FONT_STRONG, speaker.text) + 10 : 0;
    float width = name + label_width(target, FONT_BODY, subtitle->text) + 32;
    spot middle = {box_middle(paint->area).x, paint->area.y + paint->area.h - 136};
    box plate = box_around(middle, width, 32);
    shape_plate(target, plate, 6, theme_fade(COLOR_PLATE, opacity));
    box rest = box_inset(plate, 16, 0);
    label_draw(target, box_cut_left(&rest, name, 0), FONT_STRONG, ALIGN_LEFT,
               theme_fade(speaker.color, opacity), "%s", speaker.text);
    label_draw(target, rest, FONT_BODY, ALIGN_LEFT, theme_fade(subtitle->color, opacity), "%s",
               subtitle->text);
}

void hud_draw_news(const hud_painter *paint)
{
    const hud *memory = paint->memory;
    if (paint->frame->scoreboard)
        return;
    box column = paint->area;
    if (paint->frame->link)
        box_cut_top(&column, LINK_HEIGHT, 0);
    for (size_t i = 0; i < HUD_FEED_LINES && memory->feed[i].seconds > 0; i++)
        draw_feed_line(paint, box_cut_top(&column, 24, 3), &memory->feed[i]);
    if (memory->banner.seconds > 0)
        draw_banner(paint, &memory->banner);
    if (memory->subtitle.seconds > 0)
        draw_subtitle(paint, &memory->subtitle);
}
