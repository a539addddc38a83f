/* What the viewer's files share: its state, the orders that it takes, and its panels. */
#ifndef LOCKFIRE_RENDER_VIEWER_PARTS_H
#define LOCKFIRE_RENDER_VIEWER_PARTS_H

#include "render/app/controls.h"
#include "render/app/presenter.h"
#include "render/viewer/inspector.h"
#include "render/viewer/transport.h"

#define VIEWER_BAR_HEIGHT 92.0F
#define VIEWER_MARGIN 24.0F

/* Whatever a key, a controller's button or a click on the bar asks for. */
typedef enum order {
    ORDER_PAUSE,
    ORDER_STEP_BACK,
    ORDER_STEP,
    ORDER_SKIP_BACK,
    ORDER_SKIP,
    ORDER_PREVIOUS_MARK,
    ORDER_NEXT_MARK,
    ORDER_START,
    ORDER_END,
    ORDER_SLOWER,
    ORDER_FASTER,
    ORDER_PLAYER,
    ORDER_CAMERA,
    ORDER_INPUTS, /* from here to ORDER_HELP, each switches something on and off */
    ORDER_PATHS,
    ORDER_SIGHT,
    ORDER_QUERIES,
    ORDER_BRANCHES,
    ORDER_HELP,
    ORDER_HIDE,
    ORDER_TAKE_OVER,
    ORDER_BACK,
    ORDER_COUNT
} order;

typedef struct order_spec {
    const char *label;
    SDL_Scancode key;
    SDL_GameControllerButton pad;
} order_spec;

/* How much is drawn over the scene. */
typedef enum dressing {
    DRESSING_ALL,
    DRESSING_HUD,
    DRESSING_NONE,
    DRESSING_COUNT
} dressing;

typedef struct viewer {
    app *host;
    const char *name; /* of the file */
    presenter show;
    transport deck;
    controls input; /* for flying, and the scoreboard */
    bool looking;   /* the right button is down */
    bool scrubbing; /* the timeline is being dragged, so time stands still */
    bool switches[ORDER_COUNT];
    dressing dressed;
    inspector inspected;
    bool overlays_stale;
    bool seat_checked;
    bool warned; /* of a divergence */
    bool taking_over, leaving;
} viewer;

static inline const lf_world *viewer_world(const viewer *self)
{
    return lf_playback_world(self->deck.playback);
}

/* orders.c */
const order_spec *order_describe(order which);
void viewer_obey(viewer *self, order which);
bool viewer_listen(void *context, const SDL_Event *event); /* the `shell_listener` */
void viewer_fly(viewer *self);

void viewer_draw_bar(viewer *self, const hud_frame *frame); /* bar.c */
void viewer_draw_timeline(viewer *self, box area);          /* timeline.c */
void viewer_draw_inputs(const viewer *self, box area);      /* input_overlay.c */
void viewer_draw_branches(const viewer *self);              /* branch_overlay.c */
void viewer_draw_help(viewer *self);                        /* help.c */

#endif
