/* How each kind of effect looks at a given age. */
#ifndef LOCKFIRE_RENDER_SCENE_BURSTS_H
#define LOCKFIRE_RENDER_SCENE_BURSTS_H

#include "render/scene/sketch.h"

typedef struct burst {
    vec3s position;
    vec3s vector; /* a surface's normal, or where a tracer starts */
    float size;   /* nothing is drawn much farther than this from the position, in metres */
    colour tint;
    uint32_t seed;
    float age;     /* from 0 to 1 */
    float seconds; /* the same, as a time */
} burst;

typedef void burst_fn(sketch *frame, burst shape);

burst_fn burst_tracer;
burst_fn burst_sparks, burst_dust; /* off the level */
burst_fn burst_splash;             /* off a body */
burst_fn burst_mark;               /* a bullet hole or a scorch */
burst_fn burst_explosion;
burst_fn burst_ripple; /* a ring that spreads over a surface */
burst_fn burst_beam;   /* a column of light, where somebody arrives */

#endif
