#include "render/hud/chat.h"

#include "render/ui/label.h"
#include "render/ui/shapes.h"

#include <string.h>

#define SHOWN_SECONDS 10.0F
#define PADDING 10.0F

void chat_add(chat_log *log, const session_message *message)
{
    memmove(&log->lines[1], &log->lines[0], sizeof log->lines - sizeof log->lines[0]);
    memmove(&log->ages[1], &log->ages[0], sizeof log->ages - sizeof log->ages[0]);
    log->lines[0] = *message;
    log->ages[0] = 0;
    log->count += log->count < CHAT_LINES;
}

void chat_advance(chat_log *log, float seconds)
{
    for (uint32_t i = 0; i < log->count; i++)
        log->ages[i] += seconds;
}

/* False when `rest` has no room for the line. */
static bool draw_line(canvas *target, box *rest, const session_message *line, float opacity)
{
    static const rgba colors[] = {[SESSION_CHAT] = COLOR_TEXT,
                                  [SESSION_NOTICE] = COLOR_MUTED,
                                  [SESSION_WARNING] = COLOR_GOLD};
    float name = 0;
    if (line->kind == SESSION_CHAT)
        name = fminf(label_width(target, FONT_SMALL, line->name), rest->w / 3) + 8;
    float room = rest->w - name - 2 * PADDING;
    float height = label_paragraph_height(target, room, FONT_SMALL, line->text);
    if (height + 4 > rest->h)
        return false;

    box plate = box_cut_bottom(rest, height + 4, 2);
    plate.w = fminf(plate.w, name + label_width(target, FONT_SMALL, line->text) + 2 * PADDING);
    shape_fill(target, plate, theme_fade(COLOR_PLATE, opacity));
    box text = box_inset(plate, PADDING, 2);
    if (line->kind == SESSION_CHAT)
        label_paragraph(target, (box){text.x, text.y, name - 8, 20}, FONT_SMALL, ALIGN_LEFT,
                        theme_fade(COLOR_FRIEND, opacity), line->name);
    box_cut_left(&text, name, 0);
    label_paragraph(target, text, FONT_SMALL, ALIGN_LEFT, theme_fade(colors[line->kind], opacity),
                    line->text);
    return true;
}

void chat_draw(const chat_log *log, canvas *target, box area, bool open)
{
    for (uint32_t i = 0; i < log->count; i++) {
        float opacity = open ? 1 : SHOWN_SECONDS - log->ages[i];
        if (opacity <= 0 || !draw_line(target, &area, &log->lines[i], opacity))
            return;
    }
}
