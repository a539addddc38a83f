/* Draws the level's brushes. Each drawing function returns how many draw calls it made. */
#ifndef LOCKFIRE_RENDER_SCENE_SCENERY_H
#define LOCKFIRE_RENDER_SCENE_SCENERY_H

#include "render/scene/level_mesh.h"
#include "render/scene/lighting.h"
#include "render/scene/sketch.h"

typedef struct scenery {
    level_mesh mesh;
    GLint *firsts; /* of the chunks in view */
    GLsizei *counts;
    GLuint vertex_array, vertex_buffer, lightmap;
    GLuint solid_program, liquid_program, shadow_program;
} scenery;

/* Start from all zero, and free it even after a failure. */
bool scenery_create(scenery *self, const lf_setup *setup, bool indoors, bool fine, lf_error *error);
void scenery_free(scenery *self);

uint32_t scenery_draw_solids(scenery *self, const sketch *frame);
uint32_t scenery_draw_liquids(const scenery *self);
uint32_t scenery_draw_shadow(const scenery *self);

#endif
