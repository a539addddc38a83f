/* The top of the screen: where the match stands, and what to do next. */
#include "render/hud/parts.h"

#include <stdio.h>
#include <string.h>

typedef struct objective {
    char title[HUD_PHRASE_SIZE];
    char detail[HUD_PHRASE_SIZE];
    rgba color;
} objective;

#define SAY(phrase, ...) (void)snprintf(phrase, sizeof(phrase), __VA_ARGS__)

static void describe_waves(const hud_painter *paint, objective *goal)
{
    const match_view *match = &paint->match;
    uint32_t seconds = (match->countdown_ticks + LF_TICK_RATE - 1) / LF_TICK_RATE;
    if (strcmp(match->state, "spawning") == 0 || strcmp(match->state, "fighting") == 0) {
        SAY(goal->title, "Wave %u", match->wave);
        SAY(goal->detail, "%u %s left", match->enemies_left,
            match->enemies_left == 1 ? "enemy" : "enemies");
        return;
    }
    SAY(goal->title, "Get ready");
    SAY(goal->detail, "Next wave in %u", seconds);
    goal->color = COLOR_ACCENT;
}

static void describe_stealth(const hud_painter *paint, objective *goal)
{
    int32_t carrier = paint->match.carrier_seat;
    goal->color = carrier == VIEW_NO_SEAT ? COLOR_GOLD : COLOR_GOOD;
    SAY(goal->title, "%s", carrier == VIEW_NO_SEAT ? "Steal the objective" : "Escape");
    if (carrier == VIEW_NO_SEAT)
        SAY(goal->detail, "Let no guard see you");
    else if (carrier == paint->frame->seat)
        SAY(goal->detail, "Carry it to the extraction zone");
    else
        SAY(goal->detail, "%s has the objective", hud_name(paint->frame, carrier));
}

static void describe_skirmish(const hud_painter *paint, objective *goal)
{
    const match_view *match = &paint->match;
    clock_text left = label_clock(match->countdown_ticks + LF_TICK_RATE - 1);
    SAY(goal->title, "Us %d  :  %d them", match->team_scores[0], match->team_scores[1]);
    SAY(goal->detail, "First to %d  ·  %s", match->score_limit, left.text);
    if (match->team_scores[0] != match->team_scores[1])
        goal->color = match->team_scores[0] > match->team_scores[1] ? COLOR_FRIEND : COLOR_DANGER;
}

static void describe_sandbox(const hud_painter *paint, objective *goal)
{
    SAY(goal->title, "Sandbox");
    SAY(goal->detail, "%s", label_clock(lf_world_ticks(paint->frame->world)).text);
}

static void (*const describers[])(const hud_painter *, objective *) = {
    [LF_MODE_WAVES] = describe_waves,
    [LF_MODE_STEALTH] = describe_stealth,
    [LF_MODE_SKIRMISH] = describe_skirmish,
    [LF_MODE_SANDBOX] = describe_sandbox,
};

void hud_draw_objective(const hud_painter *paint)
{
    objective goal = {.color = COLOR_TEXT};
    describers[paint->match.mode](paint, &goal);

    canvas *target = paint->target;
    float text = fmaxf(label_width(target, FONT_HEADING, goal.title),
                       label_width(target, FONT_SMALL, goal.detail));
    float width = fminf(fmaxf(text + 48, 200), 420);
    box plate = {box_middle(paint->area).x - width / 2, paint->area.y, width, 58};
    shape_plate(target, plate, HUD_CUT, COLOR_PLATE);
    box rest = box_inset(plate, 12, 8);
    label_draw(target, box_cut_top(&rest, 24, 0), FONT_HEADING, ALIGN_CENTER, goal.color, "%s",
               goal.title);
    label_draw(target, rest, FONT_SMALL, ALIGN_CENTER, COLOR_MUTED, "%s", goal.detail);
}
