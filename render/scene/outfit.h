/* What each kind of character looks like: its own outline, and its own colours. */
#ifndef LOCKFIRE_RENDER_SCENE_OUTFIT_H
#define LOCKFIRE_RENDER_SCENE_OUTFIT_H

#include "render/scene/cast.h"
#include "render/scene/model.h"

typedef struct outfit {
    const part *head;  /* round the middle of the head */
    const part *torso; /* from the hips up */
    const part *base;  /* from the floor up, for a kind that has this in place of legs */
    float limb;        /* how thick its arms and legs are, in metres */
    paint sleeves, trousers;
    livery colours;
} outfit;

/* A tracker has only colours, and a crate nothing. A player has their seat's colour, and a trooper
 * its team's. */
outfit outfit_of(const actor_view *actor);

#endif
