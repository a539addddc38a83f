/* The few solids that every model is put together from. Each fills a unit cube round the origin,
 * and is turned about z as on a lathe. */
#ifndef LOCKFIRE_RENDER_SCENE_SHAPES_H
#define LOCKFIRE_RENDER_SCENE_SHAPES_H

#include "render/scene/space.h"

typedef enum shape_kind {
    SHAPE_BOX,
    SHAPE_BLOCK, /* a box with bevelled edges */
    SHAPE_TAPER, /* a block that narrows downwards */
    SHAPE_KEEL,  /* a box that narrows downwards */
    SHAPE_BALL,
    SHAPE_LUMP, /* a coarse ball */
    SHAPE_ROD,
    SHAPE_CONE,
    SHAPE_GEM,
    SHAPE_RING,
    SHAPE_COUNT
} shape_kind;

enum {
    SHAPE_MAX_VERTICES = 768
};

typedef struct shape_vertex {
    vec3s position, normal;
} shape_vertex;

/* Writes its triangles, and returns the number of vertices. */
uint32_t shape_build(shape_kind which, shape_vertex vertices[SHAPE_MAX_VERTICES]);

/* One with fewer triangles that passes for it at a distance. */
shape_kind shape_simpler(shape_kind which);

#endif
