#include "render/scene/shapes.h"

enum {
    MAX_RINGS = 9,
    /* In place of a number of sides. */
    SQUARE = 4,
    BEVELLED_SQUARE = 8
};

typedef struct profile {
    uint32_t sides;
    shape_kind simpler;
    uint32_t ring_count;
    float rings[MAX_RINGS]
               [2]; /* height and width, each from the bottom's middle round to the top's */
} profile;

// clang-format off
static const profile PROFILES[SHAPE_COUNT] = {
    [SHAPE_BOX] = {SQUARE, SHAPE_BOX, 4, {{-1, 0}, {-1, 1}, {1, 1}, {1, 0}}},
    [SHAPE_BLOCK] = {BEVELLED_SQUARE, SHAPE_BOX, 6,
        {{-1, 0}, {-1, 0.76F}, {-0.72F, 1}, {0.72F, 1}, {1, 0.76F}, {1, 0}}},
    [SHAPE_TAPER] = {BEVELLED_SQUARE, SHAPE_KEEL, 5,
        {{-1, 0}, {-1, 0.7F}, {0.65F, 1}, {1, 0.78F}, {1, 0}}},
    [SHAPE_KEEL] = {SQUARE, SHAPE_KEEL, 4, {{-1, 0}, {-1, 0.68F}, {1, 0.95F}, {1, 0}}},
    [SHAPE_BALL] = {12, SHAPE_LUMP, 9,
        {{-1, 0}, {-0.92F, 0.38F}, {-0.71F, 0.71F}, {-0.38F, 0.92F}, {0, 1},
         {0.38F, 0.92F}, {0.71F, 0.71F}, {0.92F, 0.38F}, {1, 0}}},
    [SHAPE_LUMP] = {7, SHAPE_LUMP, 5, {{-1, 0}, {-0.68F, 0.76F}, {0, 1.04F}, {0.68F, 0.76F}, {1, 0}}},
    [SHAPE_ROD] = {12, SHAPE_ROD, 4, {{-1, 0}, {-1, 1}, {1, 1}, {1, 0}}},
    [SHAPE_CONE] = {6, SHAPE_CONE, 3, {{-1, 0}, {-1, 1}, {1, 0}}},
    [SHAPE_GEM] = {SQUARE, SHAPE_GEM, 3, {{-1, 0}, {0, 1}, {1, 0}}},
    [SHAPE_RING] = {24, SHAPE_RING, 5, {{-1, 0.88F}, {-1, 1}, {1, 1}, {1, 0.88F}, {-1, 0.88F}}},
};
// clang-format on

static vec3s lathe_point(const profile *cut, uint32_t ring, uint32_t side)
{
    float angle = ((float)(side % cut->sides) + 0.5F) * FULL_TURN / (float)cut->sides;
    vec3s point = space_direction(angle, 0);
    if (cut->sides == SQUARE || cut->sides == BEVELLED_SQUARE) {
        float shorter = cut->sides == SQUARE ? 1 : 0.62F;
        bool wide = fabsf(point.x) > fabsf(point.y);
        point.x = copysignf(wide ? 1 : shorter, point.x);
        point.y = copysignf(wide ? shorter : 1, point.y);
    }
    point = space_raised(glms_vec3_scale(point, cut->rings[ring][1]), cut->rings[ring][0]);
    return glms_vec3_scale(point, 0.5F);
}

/* Returns how many vertices it wrote: none where a ring has shrunk to a point. */
static uint32_t write_triangle(shape_vertex *vertices, vec3s a, vec3s b, vec3s c)
{
    vec3s normal = glms_vec3_cross(glms_vec3_sub(b, a), glms_vec3_sub(c, a));
    if (glms_vec3_norm(normal) < 1e-6F)
        return 0;
    normal = glms_vec3_normalize(normal);
    vertices[0] = (shape_vertex){a, normal};
    vertices[1] = (shape_vertex){b, normal};
    vertices[2] = (shape_vertex){c, normal};
    return 3;
}

uint32_t shape_build(shape_kind which, shape_vertex vertices[SHAPE_MAX_VERTICES])
{
    const profile *cut = &PROFILES[which];
    uint32_t count = 0;
    for (uint32_t ring = 1; ring < cut->ring_count; ring++) {
        for (uint32_t side = 0; side < cut->sides; side++) {
            vec3s low = lathe_point(cut, ring - 1, side);
            vec3s high = lathe_point(cut, ring, side + 1);
            count +=
                write_triangle(vertices + count, low, lathe_point(cut, ring - 1, side + 1), high);
            count += write_triangle(vertices + count, low, high, lathe_point(cut, ring, side));
        }
    }
    return count;
}

shape_kind shape_simpler(shape_kind which)
{
    return PROFILES[which].simpler;
}
