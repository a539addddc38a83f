/* Works out each luxel of a lightmap whose charts have been laid out. */
#ifndef LOCKFIRE_RENDER_SCENE_LUXELS_H
#define LOCKFIRE_RENDER_SCENE_LUXELS_H

#include "render/scene/lightmap.h"

/* False if memory runs out. */
bool luxels_fill(lightmap *map, const lf_setup *setup, const face_list *list, bool indoors);

#endif
