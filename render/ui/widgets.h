/* The controls of the menus. Each draws itself and acts on the frame's input in one call, works by
 * mouse, keyboard and controller, and returns whether it was used. */
#ifndef LOCKFIRE_RENDER_UI_WIDGETS_H
#define LOCKFIRE_RENDER_UI_WIDGETS_H

#include "render/ui/label.h"
#include "render/ui/shapes.h"
#include "render/ui/ui.h"

#define WIDGET_HEIGHT 42.0F
#define WIDGET_GAP 6.0F
/* A dialog's last row of buttons, and the gap above it. */
#define WIDGET_FOOT (WIDGET_HEIGHT + 20)

/* Dims the frame and draws a panel in its middle. Returns the room under the title, whose size is
 * the one given. */
box widget_dialog(ui *self, float width, float height, const char *title);

/* The next full-width row of a dialog. */
box widget_row(box *rest);

/* The height of so many rows. */
float widget_rows(uint32_t count);

/* The first of `count` equal parts of a row. */
box widget_share(box *row, uint32_t count);

bool widget_button(ui *self, box area, const char *text);

/* A button that Escape and the controller's B press too. */
bool widget_back_button(ui *self, box area, const char *text);

/* The plate and the name of a row with a value. Returns the room for that value. */
box widget_row_frame(ui *self, box area, widget_state state, const char *name);

/* Steps `index` through `count` choices, of which `shown` is the current one. */
bool widget_choice(ui *self, box area, const char *name, const char *shown, int32_t *index,
                   int32_t count);

bool widget_switch(ui *self, box area, const char *name, int32_t *on);

/* In steps of five. */
bool widget_percent(ui *self, box area, const char *name, int32_t *percent, int32_t least,
                    int32_t most);

/* A line of text, edited at its end. `hint` shows while it is empty. True on Enter. */
bool widget_field(ui *self, box area, const char *name, const char *hint, char *text,
                  size_t capacity);

/* Appends the clipboard's text, trimmed and made one safe line. */
void widget_paste(char *text, size_t capacity);

/* A key's name on a small cap, at the left of `area`. Returns its width. */
float widget_keycap(canvas *target, box area, const char *key);

/* A line on a small plate that stands on `foot`, moved sideways if it would leave the frame. */
void widget_tip(canvas *target, spot foot, const char *text);

#endif
