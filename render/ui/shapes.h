/* The interface's shapes, in layout units. Upright edges snap to pixels; others are smoothed. */
#ifndef LOCKFIRE_RENDER_UI_SHAPES_H
#define LOCKFIRE_RENDER_UI_SHAPES_H

#include "render/ui/canvas.h"

#define SHAPE_MAX_CORNERS 24

void shape_fill(canvas *target, box area, rgba color);

/* Blends between the colours of the corners, given clockwise from the top left. */
void shape_blend(canvas *target, box area, const rgba colors[4]);

/* A convex polygon, with its corners clockwise. */
void shape_polygon(canvas *target, const spot *corners, size_t count, rgba color);

/* A box with two opposite corners cut off: the outline of every panel and button. */
void shape_plate(canvas *target, box area, float cut, rgba color);

/* A box that leans like the display type. */
void shape_slant(canvas *target, box area, rgba color);

/* A track that is filled from the left by `share`, from 0 to 1. */
void shape_meter(canvas *target, box area, float share, rgba color);

void shape_line(canvas *target, spot from, spot to, float width, rgba color);
void shape_disc(canvas *target, spot middle, float radius, rgba color);
void shape_diamond(canvas *target, spot middle, float radius, rgba color);

/* Angles are in turns, clockwise from straight up. */
spot shape_orbit(spot middle, float radius, float angle);
void shape_arrow(canvas *target, spot middle, float radius, float angle, rgba color);
void shape_arc(canvas *target, spot middle, float radius, float width, float from, float to,
               rgba color);

#endif
