/* Flat convex polygons, and the faces of a brush. Corners run anticlockwise seen from outside. */
#ifndef LOCKFIRE_RENDER_SCENE_POLYGON_H
#define LOCKFIRE_RENDER_SCENE_POLYGON_H

#include "render/scene/space.h"

enum {
    POLYGON_MAX_CORNERS = 96
};

/* A corner this near a plane, in metres, lies on it. */
#define POLYGON_TOLERANCE 0.001F

typedef struct polygon {
    uint32_t count; /* 0, or at least 3 */
    vec3s corners[POLYGON_MAX_CORNERS];
} polygon;

/* A plane in floats. The inside is where the height above it is negative. */
typedef struct flat {
    vec3s normal;
    float distance;
} flat;

flat flat_of(const plane *exact);

static inline float flat_height(flat surface, vec3s point)
{
    return glms_vec3_dot(surface.normal, point) - surface.distance;
}

static inline flat flat_flipped(flat surface)
{
    return (flat){glms_vec3_negate(surface.normal), -surface.distance};
}

/* Two unit axes in the plane: `across` is level, and `along` runs up a wall or north on a floor. */
void flat_axes(flat surface, vec3s *across, vec3s *along);

/* Keeps what is inside the plane or on it. */
void polygon_clip(polygon *shape, flat knife);

/* Where a plane passes through a brush. One of the brush's own planes gives that face. */
void polygon_of_section(polygon *shape, const lf_setup *setup, uint32_t brush_index, flat surface);

/* The least and the greatest height of its corners above a plane. */
void polygon_span(const polygon *shape, flat surface, float *least, float *most);

/* The plane through the edge from corner `index` to the next, looking away from the polygon. */
flat polygon_edge(const polygon *shape, uint32_t index, vec3s normal);

float polygon_area(const polygon *shape);

#endif
