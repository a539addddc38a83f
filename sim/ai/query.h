/* Environment queries: generate points, filter them, score them, and take the best. Scores are
 * cheap and filters cost traces, so points are filtered from the best down, until one passes.
 * Ties go to the point generated first. A query changes nothing. */
#ifndef LOCKFIRE_SIM_AI_QUERY_H
#define LOCKFIRE_SIM_AI_QUERY_H

#include "sim/world/places.h"
#include "sim/world/world.h"

#define QUERY_CAPACITY 128

/* What a query is about. Each uses the members that it needs. */
typedef struct query_context {
    lf_world *world;
    nav_spot asker;
    uint32_t team;
    lf_vec3 threat;           /* their feet */
    fix16_t near, far;        /* the ring that points are generated in */
    fix16_t eye_height;       /* the asker's, once it is there */
    const place_list *places; /* the entities that points are generated from */
    int32_t avoid;            /* an entity, or NO_ENTITY */
    uint32_t salt;            /* varies the points, and breaks near-ties */
} query_context;

typedef struct query_point {
    nav_spot spot; /* a point of a ring has no area until `query_find_ground` */
    int32_t entity;
    int64_t score;
} query_point;

typedef struct query_points {
    query_point at[QUERY_CAPACITY];
    uint32_t count;
} query_points;

typedef struct query_def {
    void (*generate)(const query_context *context, query_points *points);
    bool (*filter)(const query_context *context, query_point *point); /* may be NULL */
    int64_t (*score)(const query_context *context, const query_point *point);
} query_def;

/* False if no point passes. */
bool query_run(const query_def *query, const query_context *context, query_point *best);

/* Generators. A ring's points wind outwards from `near` to `far`. Of more places than a query can
 * hold, the salt picks which. */
void query_ring(const query_context *context, lf_vec3 centre, uint32_t count, query_points *points);
void query_places(const query_context *context, query_points *points);

/* A filter: moves the point onto the ground above or below it, if the asker can get there. */
bool query_find_ground(const query_context *context, query_point *point);

/* A number from 0 to 1 that depends on the salt and the point alone. */
fix16_t query_jitter(const query_context *context, const query_point *point);

#endif
