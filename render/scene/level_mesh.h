/* A level's faces as triangles, in chunks that can be culled and sorted. It uses no OpenGL. */
#ifndef LOCKFIRE_RENDER_SCENE_LEVEL_MESH_H
#define LOCKFIRE_RENDER_SCENE_LEVEL_MESH_H

#include "render/scene/colour.h"
#include "render/scene/lightmap.h"

typedef struct level_vertex {
    vec3s position, normal;
    float cell[2];     /* in the pattern's cells */
    float luxel[2];    /* in the lightmap */
    float lines[2];    /* half the widths of the pattern's lines, in cells */
    float style[3];    /* the pattern's darkness, variety and stagger */
    colour_bytes tint; /* the extra byte is its glow */
    vec2s limits[2];   /* of the face's part of the lightmap */
} level_vertex;

/* A run of vertices, three to a triangle, whose faces are near one another. */
typedef struct chunk {
    vec3s box[2];
    uint32_t first, count;
    float distance; /* from the camera, for sorting */
} chunk;

typedef struct level_mesh {
    level_vertex *vertices;
    chunk *chunks;
    uint32_t vertex_count, chunk_count;
    uint32_t solid_count; /* the vertices of the chunks; the liquids' follow */
    lightmap light;
} level_mesh;

/* False if memory runs out. Free it either way. */
bool level_mesh_build(level_mesh *mesh, const lf_setup *setup, bool indoors);
void level_mesh_free(level_mesh *mesh);

#endif
