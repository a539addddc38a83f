/* The surfaces of a level that can be seen. Faces that other brushes bury are left out, and where
 * two overlap in one plane only one keeps the overlap, so that they never flicker. Sky is left out
 * too, and shows as the gap that it leaves. It uses no OpenGL. */
#ifndef LOCKFIRE_RENDER_SCENE_FACES_H
#define LOCKFIRE_RENDER_SCENE_FACES_H

#include "render/scene/polygon.h"

enum {
    CONTENTS_LIQUID = CONTENTS_WATER | CONTENTS_SLIME | CONTENTS_LAVA
};

typedef struct face {
    flat surface;
    uint32_t brush, material;
    uint32_t first_corner, corner_count;
} face;

typedef struct face_list {
    face *faces;
    vec3s *corners;
    uint32_t count, corner_count;
    uint32_t room, corner_room;
} face_list;

/* False if memory runs out. Free the list either way. */
bool faces_build(face_list *list, const lf_setup *setup);
void faces_free(face_list *list);

void faces_polygon(const face_list *list, const face *which, polygon *shape);

/* Whether a brush is solid and no part of it is sky, so that it hides what is behind it. */
bool faces_brush_is_opaque(const lf_level *level, uint32_t brush_index);

/* Lists the brushes in `mask` that come within `margin` of the box round some points. */
uint32_t faces_brushes_near(const lf_setup *setup, const vec3s *points, uint32_t point_count,
                            float margin, uint32_t mask, uint32_t *brushes, uint32_t capacity);

#endif
