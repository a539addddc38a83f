/* The card of controls at the bottom of the screen, for the device that was used last. */
#ifndef LOCKFIRE_RENDER_APP_PRIMER_H
#define LOCKFIRE_RENDER_APP_PRIMER_H

#include "render/app/shell.h"

/* It slides off the screen as `gone` goes from 0 to 1. */
void primer_draw(const app *host, bool online, float gone);

#endif
