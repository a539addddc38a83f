/* A read-only picture of a world, for the renderer and the command line. It hides how the state is
 * laid out, and changes nothing. Private to the project. Durations here are whole ticks. */
#ifndef LOCKFIRE_SIM_VIEW_H
#define LOCKFIRE_SIM_VIEW_H

#include "sim/sim.h"

#define VIEW_NO_SEAT (-1)

typedef struct actor_view {
    uint32_t id;
    lf_kind kind;
    int32_t seat;     /* a player's, else VIEW_NO_SEAT */
    uint32_t team;    /* the players are team 1; crates are team 0 */
    lf_vec3 position; /* the feet */
    lf_vec3 velocity;
    uint16_t yaw;
    int16_t pitch;
    int32_t radius, height, eye_height; /* as it stands now */
    int32_t health, max_health;
    lf_weapon weapon;
    const char *state;   /* its AI state, or NULL */
    uint32_t target;     /* whom an AI has in mind, or 0 */
    uint32_t dead_ticks; /* since it died; a character's body stays for a while */
    int32_t lean;        /* -1 left, 0, 1 right */
    bool alive, grounded, crouched, zoomed, reloading;
    bool regenerating, boosted, carrying;
} actor_view;

typedef struct player_view {
    bool joined;  /* the seat has been taken at some time */
    bool present; /* it is taken now */
    bool alive;
    uint32_t actor; /* their character or its body; 0 while they are away */
    int32_t score;
    uint32_t kills, deaths, shots, hits, headshots;
    int32_t health, max_health;
    lf_weapon weapon;
    uint32_t ammunition, magazine;
    uint32_t reload_ticks, reload_total_ticks; /* left, and in all; 0 when not reloading */
    uint16_t spread;                           /* the cone's half-angle */
    uint16_t field_of_view;                    /* horizontal, with zoom applied */
    uint32_t regeneration_ticks, boost_ticks;  /* left of each power-up */
    uint32_t respawn_ticks;                    /* left; 0 if alive or waiting for the wave */
} player_view;

typedef struct projectile_view {
    uint32_t id; /* counts up, apart from the actors' IDs */
    uint32_t owner;
    uint32_t team;
    lf_weapon weapon;
    lf_vec3 position; /* the centre */
    lf_vec3 velocity;
} projectile_view;

typedef struct pickup_view {
    const char *item; /* health, speed or objective */
    lf_vec3 position; /* on the floor */
    bool available;
} pickup_view;

typedef struct match_view {
    lf_mode mode;
    const char *state; /* as in the wave and mission events; skirmish has playing, won, lost and
                          drawn, and sandbox only playing */
    bool finished;
    uint32_t finished_ticks; /* since the result */
    uint32_t result_actor;   /* who caused the result, or 0 */
    int32_t result_seat;     /* their seat, or VIEW_NO_SEAT */
    uint32_t wave;
    uint32_t enemies_left;    /* alive, or still to come in this wave */
    uint32_t countdown_ticks; /* to the next wave, or to skirmish's time limit */
    int32_t team_scores[2];   /* skirmish: the players' team first */
    int32_t score_limit;
    bool has_goal; /* stealth: the objective, or once it is carried the extraction zone */
    lf_vec3 goal;
    int32_t carrier_seat;
    lf_vec3 viewpoint; /* the spectator's, at the end of a match */
    uint16_t viewpoint_yaw;
    int16_t viewpoint_pitch;
    int32_t viewpoint_blend; /* Q16.16: from 0 to 1 on a cubic curve, after a stealth result */
} match_view;

enum {
    VIEW_MAX_PATH = 32,
    VIEW_MAX_QUERY = 32,
    VIEW_MAX_BRANCH = 8
};

/* What an AI is thinking, for the viewer's overlays. */
typedef struct mind_view {
    int32_t sight_range; /* 0 for a kind that does not look */
    uint16_t sight_half_angle;
    uint32_t path_count;
    lf_vec3 path[VIEW_MAX_PATH]; /* from its next waypoint towards its goal */
    uint32_t branch_count;
    const char *branch[VIEW_MAX_BRANCH]; /* the running tree nodes, the root first */
    uint32_t query_count;                /* its query for cover or a firing position, asked now */
    lf_vec3 query_points[VIEW_MAX_QUERY];
    bool query_passed[VIEW_MAX_QUERY];
    int32_t query_best; /* an index, or -1 */
} mind_view;

/* Actors come in the order of their IDs. */
uint32_t view_actor_count(const lf_world *world);
actor_view view_actor(const lf_world *world, uint32_t index);
bool view_find_actor(const lf_world *world, uint32_t id, actor_view *view);

player_view view_player(const lf_world *world, uint32_t seat);
match_view view_match(const lf_world *world);

uint32_t view_projectile_count(const lf_world *world);
projectile_view view_projectile(const lf_world *world, uint32_t index);

uint32_t view_pickup_count(const lf_world *world);
pickup_view view_pickup(const lf_world *world, uint32_t index);

/* False if the actor is gone or has no mind. It borrows the world's scratch memory. */
bool view_mind(lf_world *world, uint32_t id, mind_view *view);

/* The point that a shot from `from` along the unit `direction` would hit, or else the end of
 * `range`. `ignore` is an actor's ID or 0. `actor_id` gets the ID of the actor hit, or 0. */
lf_vec3 view_pick(const lf_world *world, lf_vec3 from, lf_vec3 direction, int32_t range,
                  uint32_t ignore, uint32_t *actor_id);

const lf_setup *view_setup(const lf_world *world);

#endif
