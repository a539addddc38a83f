/* The table of AI kinds, and the system that lets them think. */
#ifndef LOCKFIRE_SIM_AI_KINDS_H
#define LOCKFIRE_SIM_AI_KINDS_H

#include "sim/ai/query.h"
#include "sim/ai/tree.h"

typedef enum attention {
    ATTENTION_NONE,
    ATTENTION_TURNS, /* it turns to whoever hits it, but takes only a target that it sees */
    ATTENTION_HUNTS  /* whoever hits it becomes its target */
} attention;

typedef struct kind_def {
    size_t rules; /* the offset of its `kind_rules` in `lf_rules` */
    lf_weapon weapon;
    attention attention;
    bool hears;
    const behaviour *tree; /* NULL for a kind that does not think */
    /* For the viewer: the query behind its present plan, or NULL. */
    const query_def *(*query)(const thought *ai, query_context *context);
} kind_def;

extern const kind_def tracker_kind, soldier_kind, marksman_kind, trooper_kind, sentry_kind,
    guard_kind;

const kind_def *kind_def_of(uint32_t kind);

/* Players and crates have no such rules. */
const kind_rules *kind_rules_of(const lf_rules *rules, uint32_t kind);

static inline lf_weapon kind_weapon(uint32_t kind)
{
    return kind_def_of(kind)->weapon;
}

/* The thought that an actor with a tree would have now. */
thought kind_thought(lf_world *world, actor *self);

/* The system. */
void kinds_think(lf_world *world);

#endif
