/* Takes an invite, typed or pasted. */
#include "render/menu/pages.h"

#define ADVICE_HEIGHT 36.0F

enum {
    JOIN_BUTTON = 3 /* its place among the widgets */
};

void page_draw_join(menu *self)
{
    ui *widgets = &self->host->widgets;
    box rest = widget_dialog(widgets, 620, ADVICE_HEIGHT + widget_rows(2) + WIDGET_FOOT, "Join");
    label_paragraph(widgets->target, box_cut_top(&rest, ADVICE_HEIGHT, 0), FONT_BODY, ALIGN_LEFT,
                    COLOR_MUTED, "Ask anyone in the match for the invite, and paste it here.");
    bool shortcut = ui_take(widgets, UI_PASTE);
    box row = widget_row(&rest);
    box paste = box_cut_right(&row, 110, WIDGET_GAP);
    bool entered =
        widget_field(widgets, row, NULL, "ADDRESS:PORT/CODE", self->invite, sizeof self->invite);
    bool pasting = widget_button(widgets, paste, "Paste") || shortcut;
    widget_switch(widgets, widget_row(&rest), "Only watch", &self->spectate);

    box foot = box_cut_bottom(&rest, WIDGET_HEIGHT, 0);
    if (widget_button(widgets, widget_share(&foot, 2), "Join") || entered) {
        self->errand = self->invite[0] != '\0' ? ERRAND_JOIN : ERRAND_NONE;
        ui_open(widgets, 0);
    }
    if (widget_back_button(widgets, foot, "Back"))
        menu_turn_to(self, PAGE_HOME);
    if (pasting) {
        self->invite[0] = '\0';
        widget_paste(self->invite, sizeof self->invite);
        ui_open(widgets, self->invite[0] != '\0' ? JOIN_BUTTON : 0);
    }
}
