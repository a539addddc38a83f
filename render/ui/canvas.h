/* Flat shapes and text over the frame, batched into one draw call.
 *
 * Positions are in layout units from the top left. A canvas is at least 1,120 by 720 units at any
 * window size, and text is rasterised at the size of the real pixels. A canvas needs a current
 * OpenGL context for as long as it lives. */
#ifndef LOCKFIRE_RENDER_UI_CANVAS_H
#define LOCKFIRE_RENDER_UI_CANVAS_H

#include "render/ui/box.h"
#include "render/ui/glyphs.h"
#include "render/ui/theme.h"

typedef struct canvas canvas;

/* Fails when the fonts are missing. */
canvas *canvas_create(lf_error *error);
void canvas_destroy(canvas *self);

/* Starts a frame on the bound framebuffer, whose size is given in pixels. */
void canvas_begin(canvas *self, int32_t width, int32_t height);
/* Draws everything since `canvas_begin`, in order. */
void canvas_end(canvas *self);

/* The whole frame, in layout units. */
box canvas_bounds(const canvas *self);
/* Pixels in a layout unit. */
float canvas_scale(const canvas *self);

glyphs *canvas_glyphs(const canvas *self);

/* The two primitives under shapes.h and label.h. Both take pixels. */
void canvas_triangle(canvas *self, const spot corners[3], const rgba colors[3]);
/* Draws a glyph with its origin on the baseline, leaning by `slant` pixels for each one up. */
void canvas_glyph(canvas *self, const glyph *shape, spot origin, float slant, rgba color);

#endif
