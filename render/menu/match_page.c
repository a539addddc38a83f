/* Chooses a match, to play here or to host. */
#include "render/menu/pages.h"

#include "sim/setup.h"

#define BLURB_HEIGHT 78.0F

enum {
    LEVEL_ROW = 1 /* its place among the widgets */
};

static const char own_levels[] = "Any Quake .map file is a level. Put yours in "
                                 "~/.local/share/lockfire/maps, and they are listed here.";

static const char *const blurbs[MODE_COUNT] = {
    [LF_MODE_WAVES] =
        "Survive ever larger waves of rolling bombs, soldiers and marksmen. The fallen "
        "return when a wave is cleared.",
    [LF_MODE_STEALTH] =
        "Steal the objective and carry it out. Throw pebbles to turn the guards: if "
        "they see one of you, all of you lose.",
    [LF_MODE_SKIRMISH] =
        "Two teams of troopers, with you on one of them. Everyone respawns, and the "
        "first team to the score limit wins.",
    [LF_MODE_SANDBOX] =
        "No goal and no end. Try every weapon on targets, crates, launch pads and a "
        "black hole.",
};

static void draw_choices(ui *widgets, box *rest, match_form *form)
{
    if (widget_choice(widgets, widget_row(rest), "Mode",
                      label_name(lf_mode_name((lf_mode)form->mode)).text, &form->mode, MODE_COUNT))
        match_form_suit_level(form);
    widget_choice(widgets, widget_row(rest), "Level", label_name(match_form_level_name(form)).text,
                  &form->level, form->level_count);
    char bots[sizeof "None"] = "None";
    if (form->bots > 0)
        SDL_snprintf(bots, sizeof bots, "%d", form->bots);
    widget_choice(widgets, widget_row(rest), "Bots on your team", bots, &form->bots,
                  LF_MAX_PLAYERS);
}

void page_draw_match(menu *self)
{
    ui *widgets = &self->host->widgets;
    bool hosting = self->page == PAGE_HOST;
    box rest =
        widget_dialog(widgets, 560, widget_rows(MATCH_FORM_ROWS) + BLURB_HEIGHT + WIDGET_FOOT,
                      hosting ? "Host" : "Play");
    draw_choices(widgets, &rest, &self->form);
    box foot = box_cut_bottom(&rest, WIDGET_HEIGHT, 0);
    label_paragraph(widgets->target, box_inset(rest, 16, 12), FONT_BODY, ALIGN_LEFT, COLOR_MUTED,
                    widgets->focus == LEVEL_ROW ? own_levels : blurbs[self->form.mode]);
    if (widget_button(widgets, widget_share(&foot, 2), hosting ? "Open the lobby" : "Start"))
        self->errand = hosting ? ERRAND_HOST : ERRAND_PLAY;
    if (widget_back_button(widgets, foot, "Back"))
        menu_turn_to(self, PAGE_HOME);
}
