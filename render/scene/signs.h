/* What is shown on and round a character: a guard's state, power-ups, the carried objective. */
#ifndef LOCKFIRE_RENDER_SCENE_SIGNS_H
#define LOCKFIRE_RENDER_SCENE_SIGNS_H

#include "render/scene/cast.h"
#include "render/scene/sketch.h"

void signs_draw(sketch *frame, const cast *actors, const cast_member *member);

#endif
