#include "sim/physics/crowd.h"

#include "sim/physics/ledges.h"
#include "sim/physics/movement.h"
#include "sim/physics/overlap.h"
#include "sim/world/places.h"

#include <string.h>

/* The most that one pass moves a body, on each axis. */
#define PUSH_LIMIT (FIX_ONE / 4)

/* Pairs that may overlap are gathered without a branch, and met this many at a time. */
#define PAIR_BATCH 512

typedef struct member {
    solid solid;
    lf_vec3 wish;
    bool blocked;
    actor *body;
    int64_t push_x, push_y;
    int64_t lean; /* which side has more room, summed over those in its way */
} member;

/* What the search for neighbours reads of a member, kept small and apart. */
typedef struct dot {
    fix16_t x, y;
    uint32_t cell;
} dot;

/* The level's plane, wrapped onto a square of cells. Members are sorted by cell, so a row of
 * neighbouring cells is one stretch of them. */
typedef struct grid {
    member *members;
    dot *dots;
    uint32_t *cells;  /* of each actor */
    uint32_t *starts; /* of each cell's members, and then the end */
    uint32_t count;
    uint32_t side, cell_count;
    fix16_t cell_size;    /* the widest body */
    int64_t reach_square; /* bodies farther apart than this cannot touch */
    uint32_t pair_count;
    uint32_t pairs[PAIR_BATCH][2];
} grid;

static uint32_t grid_side(uint32_t bodies)
{
    uint32_t side = 4;
    while (side * side < 2 * bodies)
        side *= 2;
    return side;
}

size_t crowd_size(const lf_setup *setup)
{
    uint32_t capacity = pool_capacity(setup, POOL_ACTORS);
    size_t side = grid_side(capacity);
    return capacity * (sizeof(member) + sizeof(dot) + sizeof(uint32_t)) +
           (side * side + 2) * sizeof(uint32_t);
}

static bool in_crowd(const actor *body)
{
    return body->alive && body->kind != LF_KIND_PLAYER;
}

static uint32_t cell_of(const grid *cells, uint64_t per_metre, lf_vec3 position)
{
    uint32_t x = (uint32_t)(((uint32_t)(position.x + POSITION_LIMIT) * per_metre) >> 40);
    uint32_t y = (uint32_t)(((uint32_t)(position.y + POSITION_LIMIT) * per_metre) >> 40);
    return (y * cells->side + x) & (cells->cell_count - 1);
}

static void grid_lay_out(grid *cells, const lf_world *world)
{
    const lf_rules *rules = world->rules;
    uint32_t capacity = pool_capacity(world->setup, POOL_ACTORS);
    cells->members = (member *)(void *)world->scratch.crowd;
    cells->dots = (dot *)(void *)(cells->members + capacity);
    cells->cells = (uint32_t *)(void *)(cells->dots + capacity);
    cells->starts = cells->cells + capacity;
    cells->side = grid_side(world->match->actor_count);
    cells->cell_count = cells->side * cells->side;
    cells->count = cells->pair_count = 0;
    cells->cell_size = 2 * rules->character.radius;
    cells->reach_square = fix_square(cells->cell_size);
    if (world->setup->places->has_crates) {
        cells->cell_size = fix16_max(cells->cell_size, rules->crate.size);
        cells->reach_square = 2 * fix_square(cells->cell_size);
    }
}

/* A counting sort. Each cell's count goes two places on, so that filling leaves the starts. */
static void grid_fill(grid *cells, lf_world *world)
{
    uint32_t actor_count = world->match->actor_count;
    uint64_t per_metre = (UINT64_C(1) << 40) / (uint32_t)cells->cell_size;
    uint32_t *starts = cells->starts;
    memset(starts, 0, (cells->cell_count + 2) * sizeof *starts);
    for (uint32_t i = 0; i < actor_count; i++) {
        uint32_t cell = cell_of(cells, per_metre, world->actors[i].position);
        cells->cells[i] = cell;
        starts[cell + 2] += in_crowd(&world->actors[i]);
    }
    uint32_t count = 0;
    for (uint32_t cell = 2, end = cells->cell_count + 2; cell < end; cell++)
        starts[cell] = count += starts[cell];
    cells->count = count;
    for (uint32_t i = 0; i < actor_count; i++) {
        actor *body = &world->actors[i];
        if (!in_crowd(body))
            continue;
        uint32_t place = starts[cells->cells[i] + 1]++;
        cells->dots[place] = (dot){body->position.x, body->position.y, cells->cells[i]};
        cells->members[place] =
            (member){solid_of(world->rules, body), body->wish, false, body, 0, 0, 0};
    }
}

/* Whoever stands about, and any crate, is pushed out of the way instead. Of two who meet head on,
 * the older presses through. In a crowd these are coin tosses, so it is written without branches.
 */
static inline void give_way(member *self, const member *other, lf_vec3 way_out)
{
    bool presses = vec_dot(self->wish, way_out) < 0;
    bool wins = (vec_dot(other->wish, way_out) > 0) & (self->solid.id < other->solid.id);
    bool yields = (other->solid.mass != ANCHORED) & (vec_is_zero(other->wish) | wins);
    bool blocked = presses & !yields;
    self->blocked |= blocked;
    self->lean += blocked * ((int64_t)self->wish.y * way_out.x - (int64_t)self->wish.x * way_out.y);
}

__attribute__((flatten)) static void meet_pairs(grid *cells)
{
    for (uint32_t i = 0; i < cells->pair_count; i++) {
        member *a = &cells->members[cells->pairs[i][0]];
        member *b = &cells->members[cells->pairs[i][1]];
        lf_vec3 way_out = overlap_way_out(&a->solid, &b->solid);
        lf_vec3 share = overlap_share(&a->solid, &b->solid, way_out);
        a->push_x += share.x;
        a->push_y += share.y;
        b->push_x += share.x - way_out.x;
        b->push_y += share.y - way_out.y;
        give_way(a, b, way_out);
        give_way(b, a, (lf_vec3){-way_out.x, -way_out.y, 0});
    }
    cells->pair_count = 0;
}

static inline void gather_stretch(grid *cells, uint32_t self, uint32_t from, uint32_t to)
{
    const dot *dots = cells->dots;
    const dot here = dots[self];
    uint32_t count = cells->pair_count;
    for (uint32_t other = from; other < to; other++) {
        cells->pairs[count][0] = self;
        cells->pairs[count][1] = other;
        count += fix_square(dots[other].x - here.x) + fix_square(dots[other].y - here.y) <
                 cells->reach_square;
        if (count == PAIR_BATCH) {
            cells->pair_count = count;
            meet_pairs(cells);
            count = 0;
        }
    }
    cells->pair_count = count;
}

/* The members from index `from` to the start of `end_cell`, which may have wrapped round. */
static inline void gather_row(grid *cells, uint32_t self, uint32_t from, uint32_t end_cell)
{
    if (end_cell > cells->cell_count) {
        gather_stretch(cells, self, from, cells->count);
        from = 0;
        end_cell -= cells->cell_count;
    }
    gather_stretch(cells, self, from, cells->starts[end_cell]);
}

static void take_push(const member *self, fix16_t per_interval)
{
    actor *body = self->body;
    lf_vec3 push = vec_clamp_each(
        (lf_vec3){fix_saturate(self->push_x), fix_saturate(self->push_y), 0}, PUSH_LIMIT);
    body->shove = (lf_vec3){push.x * per_interval / FIX_ONE, push.y * per_interval / FIX_ONE, 0};
    body->sidestep = (int8_t)(self->blocked * (1 - 2 * (self->lean < 0)));
    /* Running into somebody also costs speed, but never turns a body round. */
    lf_vec3 loss = {body->shove.x * LF_TICK_RATE, body->shove.y * LF_TICK_RATE, 0};
    bool slows = vec_dot(vec_add(body->velocity, loss), push) < 0;
    lf_vec3 slowed = vec_add(body->velocity, (lf_vec3){slows * loss.x, slows * loss.y, 0});
    body->velocity = vec_clamp_each(slowed, SPEED_LIMIT);
}

void crowd_spread(lf_world *world)
{
    int32_t interval = world->rules->physics.crowd_interval * (world_is_crowded(world) ? 2 : 1);
    if (world->match->ticks % (uint32_t)interval != 0)
        return;
    grid cells;
    grid_lay_out(&cells, world);
    grid_fill(&cells, world);
    /* Each pair meets once: a member looks on along its own row, and at the row above. */
    for (uint32_t i = 0; i < cells.count; i++) {
        uint32_t above = (cells.dots[i].cell + cells.side - 1) & (cells.cell_count - 1);
        gather_row(&cells, i, i + 1, cells.dots[i].cell + 2);
        gather_row(&cells, i, cells.starts[above], above + 3);
    }
    meet_pairs(&cells);
    for (uint32_t i = 0; i < cells.count; i++)
        take_push(&cells.members[i], FIX_ONE / interval);
    if (nav_is_exposed(world->setup->nav)) {
        for (uint32_t i = 0; i < cells.count; i++)
            ledges_hold_back(world->setup->nav, cells.members[i].body);
    }
}
