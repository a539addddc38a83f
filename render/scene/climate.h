/* The time of day: each mode has its own sun, sky and fog. */
#ifndef LOCKFIRE_RENDER_SCENE_CLIMATE_H
#define LOCKFIRE_RENDER_SCENE_CLIMATE_H

#include "render/scene/colour.h"

typedef struct climate {
    float sun_yaw, sun_pitch; /* where the sun stands, in radians */
    colour sun;               /* the light that it adds */
    colour above, below;      /* the light in the shade, on floors and on ceilings */
    colour zenith, horizon;   /* the sky; fog has the horizon's colour */
    colour hills, clouds;
    float visibility; /* the distance, in metres, at which fog is half as thick as it gets */
    bool night;
} climate;

/* Indoors, the shade is brighter and warmer, since it is all that there is. */
climate climate_of(lf_mode mode, bool indoors);

#endif
