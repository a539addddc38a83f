/* Every sound of the game, and which event makes which. It uses no SDL. */
#ifndef LOCKFIRE_RENDER_SOUND_CLIPS_H
#define LOCKFIRE_RENDER_SOUND_CLIPS_H

#include "render/sound/synth.h"
#include "sim/sim.h"

typedef enum clip {
    /* In the order of `sound_cue`. */
    CLIP_MENU_MOVE,
    CLIP_MENU_ACCEPT,
    CLIP_MENU_BACK,
    CLIP_CHAT,

    CLIP_RIFLE,
    CLIP_PISTOL,
    CLIP_LAUNCHER,
    CLIP_BLASTER,
    CLIP_THROW,
    CLIP_RELOAD,
    CLIP_RICOCHET,
    CLIP_THUD,
    CLIP_CLATTER,
    CLIP_BLAST,
    CLIP_HIT,
    CLIP_HEADSHOT,
    CLIP_KILL,
    CLIP_HURT,
    CLIP_FALL,
    CLIP_LEFT_STEP,
    CLIP_RIGHT_STEP,
    CLIP_LANDING,
    CLIP_ROLL,
    CLIP_ARMED,
    CLIP_CONTACT,
    CLIP_SUSPICIOUS,
    CLIP_ALERTED,
    CLIP_PICKUP,
    CLIP_HEAL,
    CLIP_LAUNCH,
    CLIP_ARRIVAL,
    CLIP_WAVE,
    CLIP_VICTORY,
    CLIP_DEFEAT,
    CLIP_COUNT,
    CLIP_NONE = CLIP_COUNT
} clip;

const recipe *clip_recipe(clip which);

/* What the actor `listener` (or 0) hears of an event. */
clip clip_of_event(const lf_event *event, uint32_t listener);

#endif
