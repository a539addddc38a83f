/* Saves a picture as a PNG file. */
#ifndef LOCKFIRE_RENDER_CAPTURE_PNG_H
#define LOCKFIRE_RENDER_CAPTURE_PNG_H

#include "sim/sim.h"

/* `pixels` are as `window_read` gives them. A failure leaves any file at `path` as it was. */
bool png_write(const char *path, const uint8_t *pixels, int width, int height, lf_error *error);

#endif
