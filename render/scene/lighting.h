/* What all of the scene's shaders share: one block of values for the frame, and the functions that
 * light and fog a surface. */
#ifndef LOCKFIRE_RENDER_SCENE_LIGHTING_H
#define LOCKFIRE_RENDER_SCENE_LIGHTING_H

#include "render/gl/shader.h"
#include "render/scene/climate.h"
#include "render/scene/sketch.h"

enum {
    SHADOW_TEXTURE_UNIT = 1
};

/* The shaders' `Frame` block, member for member. Light is linear; the fog's colour is not. */
typedef struct frame_block {
    mat4s view;          /* from the world to clip space */
    mat4s shadow;        /* from the world to the shadow map */
    vec4s eye;           /* w: the time, in seconds */
    vec4s sun_direction; /* w: the size of a shadow texel, in metres */
    vec4s sun, above, below;
    vec4s fog;                          /* w: the square of the visibility */
    vec4s roof;                         /* a plane, positive on the side that is drawn */
    vec4s flash_places[SKETCH_FLASHES]; /* w: 1 over the square of the reach */
    vec4s flash_colours[SKETCH_FLASHES];
} frame_block;

/* The block for a climate, with no roof cut and no flashes. */
frame_block lighting_block(const climate *weather);

/* Gives the block a frame's eye, time, fog, roof cut and flashes. */
void lighting_set_frame(frame_block *block, const climate *weather, const sketch *frame);

/* Sends the block to the buffer, and has every shader read it. */
void lighting_upload(GLuint buffer, const frame_block *block);

/* As `shader_build`. `fine` defines FINE, for what only the high quality can afford. */
GLuint lighting_program(const char *name, bool fine, const char *vertex, const char *fragment,
                        lf_error *error);

/* One attribute of a vertex: floats, or else the four bytes of a colour. */
typedef struct attribute {
    size_t offset;
    GLint floats; /* 0 for a colour */
} attribute;

/* Describes the bound array buffer to the bound vertex array, from location `first` on. */
void lighting_attributes(GLuint first, const attribute *list, uint32_t count, size_t stride,
                         bool per_instance);

#endif
