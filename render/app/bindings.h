/* What a player can do, and the key, mouse button and controller button that does it. */
#ifndef LOCKFIRE_RENDER_APP_BINDINGS_H
#define LOCKFIRE_RENDER_APP_BINDINGS_H

#include <SDL.h>
#include <stdbool.h>

typedef enum deed {
    DEED_FORWARD,
    DEED_BACK,
    DEED_LEFT,
    DEED_RIGHT,
    DEED_JUMP,
    DEED_RUN,
    DEED_CROUCH,
    DEED_FIRE,
    DEED_ZOOM,
    DEED_RELOAD,
    DEED_RIFLE, /* the five weapons are in the order of their slots */
    DEED_PISTOL,
    DEED_LAUNCHER,
    DEED_BLASTER,
    DEED_PEBBLE,
    DEED_CAMERA,
    DEED_SCOREBOARD,
    DEED_CHAT,
    DEED_COUNT
} deed;

/* An SDL scancode, which names a place on the keyboard whatever the layout; or a mouse button,
 * negated; or 0 for nothing. */
typedef int32_t binding;

typedef struct deed_spec {
    const char *key; /* in the settings file */
    const char *label;
    binding standard;
    SDL_GameControllerButton pad; /* the triggers are apart: see controls.c */
} deed_spec;

const deed_spec *deed_describe(deed which);

/* What a key or mouse button event is about, or 0 for any other event. */
binding binding_of_event(const SDL_Event *event);

/* The same, only for a press that has just begun. */
binding binding_pressed(const SDL_Event *event);

/* Escape and F11 belong to the window. */
bool binding_reserved(binding key);

/* The name in the settings file, and back in any case. */
const char *binding_name(binding key);
bool binding_parse(const char *name, binding *key);

/* What is printed on the player's own keyboard. It lasts until the next call. */
const char *binding_label(binding key);

/* Binds a deed. One that had the key gets the deed's old key, so that none is left without. */
void binding_assign(binding keys[DEED_COUNT], deed which, binding key);

#endif
