/* Where the overhead camera cuts a roof away, walls would be hollow. This closes them. */
#ifndef LOCKFIRE_RENDER_SCENE_CUTAWAY_H
#define LOCKFIRE_RENDER_SCENE_CUTAWAY_H

#include "render/scene/sketch.h"

/* All zero is one that has not been cut yet. */
typedef struct cutaway {
    bool known;
    float height;
    vec3s *corners; /* three to a triangle */
    uint32_t count, room;
} cutaway;

void cutaway_draw(cutaway *self, sketch *frame, const lf_setup *setup);
void cutaway_free(cutaway *self);

#endif
