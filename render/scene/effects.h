/* What events leave in the picture for a moment: tracers, impacts, explosions and the like. An
 * effect holds no particles. It is a function of its age, so it can be drawn at any moment, any
 * number of times. It uses no OpenGL. */
#ifndef LOCKFIRE_RENDER_SCENE_EFFECTS_H
#define LOCKFIRE_RENDER_SCENE_EFFECTS_H

#include "render/scene/bursts.h"
#include "render/scene/cast.h"

enum {
    EFFECTS_KEPT = 512, /* past this, a new one replaces the oldest */
    EFFECTS_LONGEST_TICKS = 8 * LF_TICK_RATE
};

typedef struct effect {
    burst_fn *draw;
    burst shape;
    double start;   /* in seconds */
    float duration; /* in seconds */
    uint32_t
        shooter; /* a tracer's, which leaves the weapon in view if the camera is in their eyes */
} effect;

/* All zero has none. */
typedef struct effects {
    effect ring[EFFECTS_KEPT];
    uint32_t count; /* ever started */
} effects;

/* The cast must already have the event's world. */
void effects_start(effects *self, const cast *actors, const lf_event *event);
void effects_draw(const effects *self, sketch *frame, const cast *actors);

#endif
