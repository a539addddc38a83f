/* Hides the input delay of online play: steps a throwaway copy of the confirmed world through the
 * inputs that are still on their way, and decides when each event is shown.
 *
 * The same ticks are predicted again and again before they are confirmed, and not always alike. So
 * the local player's own effects, and explosions, are shown when first predicted and then listed.
 * When one turns up again, predicted or confirmed, even some ticks off, it is recognised and kept
 * back. Everything that is a verdict, such as damage or a kill, waits for its confirmation. */
#ifndef LOCKFIRE_RENDER_APP_PREDICTION_H
#define LOCKFIRE_RENDER_APP_PREDICTION_H

#include "net/session.h"

#define PREDICTION_MAX_SHOWN 256

/* Where the results go. */
typedef struct prediction_sink {
    void (*take_world)(void *context, const lf_world *world); /* once for each new tick */
    void (*take_event)(void *context, const lf_world *world, const lf_event *event);
    void (*jump)(void *context, const lf_world *world); /* at the start, and after a long gap */
    void *context;
} prediction_sink;

/* An effect that was shown, and is not confirmed yet. */
typedef struct early_effect {
    lf_event_type type;
    lf_weapon weapon;
    uint32_t actor;
    uint32_t tick;
    bool recognised; /* in this pass */
} early_effect;

/* Set the first two members, and zero the rest. */
typedef struct prediction {
    lf_world *world; /* the caller's, to hold the predicted world */
    prediction_sink sink;

    bool started;
    uint32_t resyncs;
    uint32_t shown_ticks; /* the sink has had every tick below this */
    uint32_t heard_ticks; /* confirmed events have come from ticks below this */
    uint32_t early_count;
    early_effect early[PREDICTION_MAX_SHOWN];
} prediction;

/* Takes a confirmed event. Give each once, in order, and before the update for that world. */
void prediction_confirm(prediction *self, const lf_world *confirmed, const lf_event *event);

/* Brings the predicted world up to date, and returns whether it has moved on. */
bool prediction_update(prediction *self, const lf_world *confirmed, const session_frame *frame);

#endif
