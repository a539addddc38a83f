/* The choices that make a match in the menu. The levels are the built-in ones, then the .map files
 * in $XDG_DATA_HOME/lockfire/maps. */
#ifndef LOCKFIRE_RENDER_MENU_MATCH_FORM_H
#define LOCKFIRE_RENDER_MENU_MATCH_FORM_H

#include "sim/sim.h"

#include <glob.h>

#define MATCH_FORM_ROWS 3

typedef struct match_form {
    int32_t mode, level, bots;
    int32_t builtin_count, level_count;
    glob_t own_levels;
} match_form;

void match_form_open(match_form *self);
void match_form_close(match_form *self);

/* Chooses the level that was made for the form's mode. */
void match_form_suit_level(match_form *self);

const char *match_form_level_name(const match_form *self);

/* With a new seed each time. The caller destroys it. */
lf_setup *match_form_setup(const match_form *self, lf_error *error);

#endif
