/* Points and rectangles for laying things out. A layout cuts pieces off a box until it is used. */
#ifndef LOCKFIRE_RENDER_UI_BOX_H
#define LOCKFIRE_RENDER_UI_BOX_H

#include <stdbool.h>

typedef struct spot {
    float x, y;
} spot;

typedef struct box {
    float x, y, w, h;
} box;

static inline bool box_holds(box area, spot at)
{
    return at.x >= area.x && at.x < area.x + area.w && at.y >= area.y && at.y < area.y + area.h;
}

static inline spot box_middle(box area)
{
    return (spot){area.x + area.w / 2, area.y + area.h / 2};
}

static inline box box_around(spot middle, float w, float h)
{
    return (box){middle.x - w / 2, middle.y - h / 2, w, h};
}

static inline box box_inset(box area, float sides, float ends)
{
    return (box){area.x + sides, area.y + ends, area.w - 2 * sides, area.h - 2 * ends};
}

/* Each cut returns a piece of the given size, and takes it and a gap from `rest`. */
static inline box box_cut_top(box *rest, float h, float gap)
{
    box piece = {rest->x, rest->y, rest->w, h};
    rest->y += h + gap;
    rest->h -= h + gap;
    return piece;
}

static inline box box_cut_bottom(box *rest, float h, float gap)
{
    box piece = {rest->x, rest->y + rest->h - h, rest->w, h};
    rest->h -= h + gap;
    return piece;
}

static inline box box_cut_left(box *rest, float w, float gap)
{
    box piece = {rest->x, rest->y, w, rest->h};
    rest->x += w + gap;
    rest->w -= w + gap;
    return piece;
}

static inline box box_cut_right(box *rest, float w, float gap)
{
    box piece = {rest->x + rest->w - w, rest->y, w, rest->h};
    rest->w -= w + gap;
    return piece;
}

#endif
