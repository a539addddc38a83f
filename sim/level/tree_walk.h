/* Visits the brushes whose boxes meet a box, in no promised order. It is inline because every
 * trace runs through it. */
#ifndef LOCKFIRE_SIM_LEVEL_TREE_WALK_H
#define LOCKFIRE_SIM_LEVEL_TREE_WALK_H

#include "sim/level/geometry.h"

/* A box that moves along a line. Middles and sizes are doubled, which keeps them whole. */
typedef struct walk_line {
    int64_t middle[3];
    int64_t size[3];
    int64_t direction[3];
} walk_line;

typedef struct tree_walk {
    const tree_node *nodes;
    bounds box;            /* may shrink during the walk */
    const walk_line *line; /* if set, what is off this line is passed over too */
    uint32_t mask;
    uint32_t pending;
    uint32_t stack[TREE_MAX_DEPTH * TREE_WIDTH];
} tree_walk;

static inline void walk_start(tree_walk *walk, const geometry *space, bounds box, uint32_t mask)
{
    walk->nodes = space->nodes;
    walk->box = box;
    walk->line = NULL;
    walk->mask = mask;
    walk->pending = 1;
    walk->stack[0] = 0;
}

/* Whether the line meets a child's box, when both are seen along the axis that is not a or b. */
static inline bool walk_line_crosses(const walk_line *line, const tree_node *node, uint32_t slot,
                                     uint32_t a, uint32_t b)
{
    int64_t offset_a = node->min[a][slot] + node->max[a][slot] - line->middle[a];
    int64_t offset_b = node->min[b][slot] + node->max[b][slot] - line->middle[b];
    int64_t size_a = node->max[a][slot] - node->min[a][slot] + line->size[a];
    int64_t size_b = node->max[b][slot] - node->min[b][slot] + line->size[b];
    return wide_abs(offset_a * line->direction[b] - offset_b * line->direction[a]) <=
           size_a * wide_abs(line->direction[b]) + size_b * wide_abs(line->direction[a]);
}

static inline void walk_open(tree_walk *walk, const tree_node *node)
{
    const bounds box = walk->box;
    uint32_t meets[TREE_WIDTH];
    for (uint32_t i = 0; i < TREE_WIDTH; i++) {
        meets[i] = (uint32_t)(node->min[0][i] <= box.max.x) & (node->max[0][i] >= box.min.x) &
                   (node->min[1][i] <= box.max.y) & (node->max[1][i] >= box.min.y) &
                   (node->min[2][i] <= box.max.z) & (node->max[2][i] >= box.min.z) &
                   ((node->contents[i] & walk->mask) != 0);
    }
    for (uint32_t i = 0; walk->line && i < TREE_WIDTH; i++) {
        meets[i] = meets[i] && walk_line_crosses(walk->line, node, i, 0, 1) &&
                   walk_line_crosses(walk->line, node, i, 0, 2) &&
                   walk_line_crosses(walk->line, node, i, 1, 2);
    }
    uint32_t pending = walk->pending;
    for (uint32_t i = 0; i < TREE_WIDTH; i++) {
        walk->stack[pending] = node->child[i];
        pending += meets[i];
    }
    walk->pending = pending;
}

/* False when no brush is left. */
static inline bool walk_next(tree_walk *walk, uint32_t *brush_index)
{
    while (walk->pending > 0) {
        uint32_t child = walk->stack[--walk->pending];
        if (child & TREE_LEAF) {
            *brush_index = child & ~TREE_LEAF;
            return true;
        }
        walk_open(walk, &walk->nodes[child]);
    }
    return false;
}

#endif
