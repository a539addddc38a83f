#include "render/scene/lightmap.h"

#include "render/scene/luxels.h"

#include <stdlib.h>

enum {
    /* The spacing widens until the level fits in this many luxels, which bounds the time. */
    LUXEL_BUDGET = 400000,
    MOST_ACROSS = 512
};

#define FINEST_SPACING 0.25F
#define WIDEST_SPACING 16.0F

/* The grid is the world's, so that neighbouring faces of one plane agree along their seam. */
static chart measure_chart(const face_list *list, uint32_t index, float spacing)
{
    polygon shape;
    faces_polygon(list, &list->faces[index], &shape);
    flat across = {0};
    flat along = {0};
    flat_axes(list->faces[index].surface, &across.normal, &along.normal);
    vec2s low;
    vec2s high;
    polygon_span(&shape, across, &low.x, &high.x);
    polygon_span(&shape, along, &low.y, &high.y);

    spacing = fmaxf(spacing, fmaxf(high.x - low.x, high.y - low.y) / MOST_ACROSS);
    const float slack = 0.01F;
    vec2s first = {{floorf(low.x / spacing + slack), floorf(low.y / spacing + slack)}};
    return (chart){.face = index,
                   .spacing = spacing,
                   .start = glms_vec2_scale(first, spacing),
                   .columns = (uint32_t)fmaxf(ceilf(high.x / spacing - slack) - first.x + 1, 2),
                   .rows = (uint32_t)fmaxf(ceilf(high.y / spacing - slack) - first.y + 1, 2)};
}

static void measure_charts(lightmap *map, const face_list *list)
{
    float spacing = FINEST_SPACING;
    uint64_t total = UINT64_MAX;
    /* Every face needs a few luxels, however wide the spacing. */
    while (total > LUXEL_BUDGET + 6 * (uint64_t)list->count && spacing <= WIDEST_SPACING) {
        total = 0;
        for (uint32_t i = 0; i < list->count; i++) {
            map->charts[i] = measure_chart(list, i, spacing);
            total += (uint64_t)map->charts[i].columns * map->charts[i].rows;
        }
        spacing *= 1.25F;
    }
}

static int by_face(const void *first, const void *second)
{
    const chart *a = first;
    const chart *b = second;
    return (a->face > b->face) - (a->face < b->face);
}

static int tallest_first(const void *first, const void *second)
{
    const chart *a = first;
    const chart *b = second;
    return a->rows != b->rows ? (a->rows < b->rows) - (a->rows > b->rows) : by_face(a, b);
}

/* Lays the charts out on shelves, and returns the height of them all. */
static uint32_t pack_charts(chart *charts, uint32_t count)
{
    qsort(charts, count, sizeof *charts, tallest_first);
    uint32_t x = LIGHTMAP_WIDTH;
    uint32_t shelf = 0;
    uint32_t height = 1;
    for (uint32_t i = 0; i < count; i++) {
        if (x + charts[i].columns > LIGHTMAP_WIDTH) {
            x = 0;
            shelf = height;
            height += charts[i].rows;
        }
        charts[i].x = x;
        charts[i].y = shelf;
        x += charts[i].columns;
    }
    qsort(charts, count, sizeof *charts, by_face);
    return height;
}

bool lightmap_bake(lightmap *map, const lf_setup *setup, const face_list *list, bool indoors)
{
    *map = (lightmap){.charts = calloc(list->count + 1, sizeof(chart))};
    if (!map->charts)
        return false;
    measure_charts(map, list);
    map->height = pack_charts(map->charts, list->count);
    map->luxels = calloc((size_t)LIGHTMAP_WIDTH * map->height, sizeof(luxel));
    return map->luxels && luxels_fill(map, setup, list, indoors);
}

void lightmap_free(lightmap *map)
{
    free(map->luxels);
    free(map->charts);
    *map = (lightmap){0};
}

vec2s lightmap_coordinates(const lightmap *map, uint32_t face_index, vec2s point)
{
    const chart *area = &map->charts[face_index];
    vec2s at = glms_vec2_divs(glms_vec2_sub(point, area->start), area->spacing);
    return (vec2s){{(at.x + (float)area->x + 0.5F) / LIGHTMAP_WIDTH,
                    (at.y + (float)area->y + 0.5F) / (float)map->height}};
}

void lightmap_limits(const lightmap *map, uint32_t face_index, vec2s limits[2])
{
    const chart *area = &map->charts[face_index];
    vec2s span = {{(float)(area->columns - 1), (float)(area->rows - 1)}};
    limits[0] = lightmap_coordinates(map, face_index, area->start);
    limits[1] = lightmap_coordinates(
        map, face_index, glms_vec2_add(area->start, glms_vec2_scale(span, area->spacing)));
}
