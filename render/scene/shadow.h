/* The sun's shadow map. It covers a small level whole, and follows the camera over a large one. */
#ifndef LOCKFIRE_RENDER_SCENE_SHADOW_H
#define LOCKFIRE_RENDER_SCENE_SHADOW_H

#include "render/scene/lighting.h"

typedef struct shadow {
    GLuint texture, framebuffer;
    mat4s view;   /* from the world to the sun's clip space */
    mat4s lookup; /* from the world to the texture */
    float texel;  /* in metres */
} shadow;

void shadow_create(shadow *self);
void shadow_free(shadow *self);

/* Aims the map at the part of the `level` that is within `reach` of `focus`. True if it moved,
 * and so must be drawn again. */
bool shadow_aim(shadow *self, bounds level, vec3s sun_direction, vec3s focus, float reach);

/* Binds and clears the map, for casters to be drawn with `view`. */
void shadow_begin(const shadow *self);
void shadow_end(void);

/* Lets the shaders read the map. */
void shadow_bind(const shadow *self);

#endif
