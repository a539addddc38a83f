/* Puts the whole cast into a sketch: every actor, projectile and pickup that the camera sees. */
#ifndef LOCKFIRE_RENDER_SCENE_STAGING_H
#define LOCKFIRE_RENDER_SCENE_STAGING_H

#include "render/scene/cast.h"
#include "render/scene/sketch.h"

void staging_draw(sketch *frame, const cast *actors);

#endif
