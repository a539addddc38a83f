/* Opens the game's window for a command. */
#ifndef LOCKFIRE_CLI_DESKTOP_H
#define LOCKFIRE_CLI_DESKTOP_H

#include "render/app/app.h"

/* `app_open`, with its messages on standard error and Ctrl-C as a way to quit cleanly. */
app *desktop_open(lf_error *error);

#endif
