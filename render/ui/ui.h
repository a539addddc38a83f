/* What widgets share: this frame's input from the mouse, keyboard or controller, and the focus.
 *
 * Widgets are drawn afresh each frame, and known by the order in which they are drawn. A frame
 * takes at most one press, so that presses keep their order however slowly frames come. */
#ifndef LOCKFIRE_RENDER_UI_UI_H
#define LOCKFIRE_RENDER_UI_UI_H

#include "render/ui/canvas.h"

#include <SDL.h>

#define UI_MAX_WIDGETS 64
#define UI_TYPED_SIZE 512

typedef enum ui_action {
    UI_NOTHING,
    UI_UP,
    UI_DOWN,
    UI_LEFT,
    UI_RIGHT,
    UI_NEXT,
    UI_PREVIOUS,
    UI_ACCEPT,
    UI_BACK,
    UI_ERASE,
    UI_CLEAR,
    UI_PASTE,
    UI_CLICK
} ui_action;

/* What the frame's input did, for a sound. */
typedef enum ui_feedback {
    UI_QUIET,
    UI_MOVED,
    UI_CHOSE,
    UI_WENT_BACK
} ui_feedback;

/* All zero is ready for use. */
typedef struct ui {
    canvas *target;
    ui_action action;
    char typed[UI_TYPED_SIZE];
    int32_t wheel; /* notches away from the user */
    spot pointer;  /* layout units */
    bool moved;    /* the pointer did, this frame */
    bool held;     /* the left button is down */
    bool pointing; /* the mouse was used last */
    bool by_pad;   /* a controller was used last */
    ui_feedback feedback;

    int32_t focus;
    int32_t count;
    box widgets[UI_MAX_WIDGETS];
    bool turned;      /* to another page, during this frame */
    bool dragging;    /* the button went down on the focused widget, and is still down */
    bool typing;      /* the focused widget takes text, so a passing pointer leaves it the focus */
    int32_t settling; /* frames in which motion is only the pointer reappearing for a new page */
    SDL_Point mouse;
    int32_t stick[2];
} ui;

typedef struct widget_state {
    bool focused;
    bool hovered;
    bool chosen; /* by a click, Enter or the controller's A */
    bool clicked;
    bool dragged;
} widget_state;

/* Keeps `by_pad` true to the last press. Call it for every event, whoever takes it. */
void ui_note_device(ui *self, const SDL_Event *event);

/* True when the event was a press: leave later events for the next frame. */
bool ui_feed(ui *self, const SDL_Event *event);

/* `window_width` is in the units of SDL's mouse positions. */
void ui_begin(ui *self, canvas *target, int32_t window_width);

/* Moves the focus if no widget took the frame's action, and clears the input. */
ui_feedback ui_end(ui *self);

/* For a new page: focuses the widget that will be drawn `index`th, and drops the frame's input. */
void ui_open(ui *self, int32_t index);

/* Whether the frame's action is this one. If so, nobody else gets it. */
bool ui_take(ui *self, ui_action action);

/* Adds a widget to the frame. */
widget_state ui_widget(ui *self, box area);

#endif
