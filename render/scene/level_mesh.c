#include "render/scene/level_mesh.h"

#include "render/scene/palette.h"
#include "sim/setup.h"

#include <stdlib.h>

/* In metres. */
#define CHUNK_SIZE 6.0F
/* Faces meet in T-junctions, where rounding would open pinholes. Each overlaps by this much. */
#define SEAM_OVERLAP 0.001F

#define LIQUID_KEY UINT32_MAX

typedef struct sorted_face {
    uint32_t key; /* its chunk's place in a grid, or LIQUID_KEY */
    uint32_t index;
} sorted_face;

static int by_key(const void *first, const void *second)
{
    const sorted_face *a = first;
    const sorted_face *b = second;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static uint32_t chunk_key(const lf_level *level, const face_list *list, const face *side)
{
    if (level->brushes[side->brush].contents & CONTENTS_LIQUID)
        return LIQUID_KEY;
    const vec3s *corners = list->corners + side->first_corner;
    vec3s middle = glms_vec3_center(corners[0], corners[side->corner_count / 2]);
    uint32_t key = 0;
    for (int axis = 0; axis < 3; axis++)
        key = key << 10 | ((uint32_t)lrintf(middle.raw[axis] / CHUNK_SIZE) & 1023);
    return key;
}

static level_vertex make_vertex(const level_mesh *mesh, const face *side, uint32_t face_index,
                                const finish *look, vec3s position)
{
    vec3s across;
    vec3s along;
    flat_axes(side->surface, &across, &along);
    vec2s point = {{glms_vec3_dot(position, across), glms_vec3_dot(position, along)}};
    vec2s luxel_at = lightmap_coordinates(&mesh->light, face_index, point);
    const pattern *cells = look->cells;
    level_vertex made = {
        .position = position,
        .normal = side->surface.normal,
        .cell = {(point.x + point.y * cells->slant) / cells->width, point.y / cells->height},
        .luxel = {luxel_at.x, luxel_at.y},
        .lines = {cells->upright / cells->width / 2, cells->level / cells->height / 2},
        .style = {cells->darkness, cells->variety, cells->stagger},
        .tint = colour_pack(look->tint, look->glow)};
    lightmap_limits(&mesh->light, face_index, made.limits);
    return made;
}

static void add_face(level_mesh *mesh, const face_list *list, uint32_t index, const finish *look)
{
    const face *side = &list->faces[index];
    polygon shape;
    faces_polygon(list, side, &shape);
    level_vertex corners[POLYGON_MAX_CORNERS];
    for (uint32_t i = 0; i < shape.count; i++) {
        flat before =
            polygon_edge(&shape, (i + shape.count - 1) % shape.count, side->surface.normal);
        flat after = polygon_edge(&shape, i, side->surface.normal);
        vec3s outwards = glms_vec3_add(before.normal, after.normal);
        corners[i] = make_vertex(mesh, side, index, look,
                                 space_along(shape.corners[i], outwards, SEAM_OVERLAP));
    }
    for (uint32_t i = 2; i < shape.count; i++) {
        mesh->vertices[mesh->vertex_count++] = corners[0];
        mesh->vertices[mesh->vertex_count++] = corners[i - 1];
        mesh->vertices[mesh->vertex_count++] = corners[i];
    }
}

/* Makes a chunk of the solid vertices that are in none yet. */
static void close_chunk(level_mesh *mesh)
{
    chunk *part = &mesh->chunks[mesh->chunk_count++];
    *part = (chunk){.first = mesh->solid_count, .count = mesh->vertex_count - mesh->solid_count};
    part->box[0] = part->box[1] = mesh->vertices[part->first].position;
    for (uint32_t i = part->first; i < mesh->vertex_count; i++) {
        part->box[0] = glms_vec3_minv(part->box[0], mesh->vertices[i].position);
        part->box[1] = glms_vec3_maxv(part->box[1], mesh->vertices[i].position);
    }
    mesh->solid_count = mesh->vertex_count;
}

static bool add_faces(level_mesh *mesh, const lf_level *level, const face_list *list)
{
    sorted_face *order = calloc(list->count + 1, sizeof *order);
    finish *looks = calloc(level->material_count + 1, sizeof *looks);
    mesh->vertices =
        calloc(3 * (size_t)(list->corner_count - 2 * list->count) + 1, sizeof(level_vertex));
    mesh->chunks = calloc(list->count + 1, sizeof(chunk));
    bool ready = order && looks && mesh->vertices && mesh->chunks;
    if (ready) {
        for (uint32_t i = 0; i < level->material_count; i++)
            looks[i] = palette_finish(level->materials[i].name);
        for (uint32_t i = 0; i < list->count; i++)
            order[i] = (sorted_face){chunk_key(level, list, &list->faces[i]), i};
        qsort(order, list->count, sizeof *order, by_key);
        order[list->count].key = LIQUID_KEY;
        for (uint32_t i = 0; i < list->count; i++) {
            add_face(mesh, list, order[i].index, &looks[list->faces[order[i].index].material]);
            if (order[i].key != order[i + 1].key)
                close_chunk(mesh);
        }
    }
    free(order);
    free(looks);
    return ready;
}

bool level_mesh_build(level_mesh *mesh, const lf_setup *setup, bool indoors)
{
    *mesh = (level_mesh){0};
    face_list list;
    bool built = faces_build(&list, setup) && lightmap_bake(&mesh->light, setup, &list, indoors) &&
                 add_faces(mesh, setup->level, &list);
    faces_free(&list);
    return built;
}

void level_mesh_free(level_mesh *mesh)
{
    free(mesh->vertices);
    free(mesh->chunks);
    lightmap_free(&mesh->light);
    *mesh = (level_mesh){0};
}
