/* Models are tables of parts, each a stretched shape. A livery gives them their colours, so one
 * table serves every team. In a model x points forward, y left and z up. */
#ifndef LOCKFIRE_RENDER_SCENE_MODEL_H
#define LOCKFIRE_RENDER_SCENE_MODEL_H

#include "render/scene/sketch.h"

typedef enum paint {
    PAINT_MAIN,
    PAINT_SECOND,
    PAINT_DARK,
    PAINT_LIGHT, /* it glows */
    PAINT_COUNT
} paint;

typedef struct livery {
    colour paints[PAINT_COUNT];
    float glow; /* of the other paints too: a hit makes a body flash */
} livery;

typedef struct part {
    shape_kind form;
    paint coat;
    int16_t centre[3], size[3]; /* in millimetres */
    int16_t tilt;               /* in degrees: 90 points the shape's top forward */
    bool paired;                /* it has a twin on the other side */
} part;

/* `parts` end with one of size 0. NULL is an empty model. */
void model_draw(sketch *frame, const part *parts, mat4s place, const livery *colours);

#endif
