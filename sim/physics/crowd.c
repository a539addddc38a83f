#include "sim/physics/crowd.h"

#include "sim/physics/movement.h"
#include "sim/physics/overlap.h"

#include <string.h>

/* The most that one pass moves a body, on each axis. */
#define PUSH_LIMIT (FIX_ONE / 4)

typedef struct member {
    solid solid;
    lf_vec3 wish;
    actor *body;
    uint32_t cell;
    int64_t push_x, push_y;
    int64_t lean; /* which side has more room, summed over those in its way */
    bool blocked;
} member;

/* The level's plane, wrapped onto a square of cells. Members are sorted by cell, so a row of
 * neighbouring cells is one stretch of them. */
typedef struct grid {
    member *members;
    uint32_t *starts; /* of each cell's members, and then the end */
    uint32_t count;
    uint32_t side, cell_count;
    fix16_t cell_size; /* the widest body */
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
    return capacity * sizeof(member) + (side * side + 2) * sizeof(uint32_t);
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

static grid grid_fill(lf_world *world, fix16_t widest)
{
    actor *end = world->actors + world->match->actor_count;
    grid cells = {.members = (member *)(void *)world->scratch.crowd, .cell_size = widest};
    cells.starts = (uint32_t *)(void *)(cells.members + pool_capacity(world->setup, POOL_ACTORS));
    cells.side = grid_side(world->match->actor_count);
    cells.cell_count = cells.side * cells.side;
    uint64_t per_metre = (UINT64_C(1) << 40) / (uint32_t)widest;

    /* A counting sort. Each cell's count goes two places on, so that filling leaves the starts. */
    memset(cells.starts, 0, (cells.cell_count + 2) * sizeof *cells.starts);
    for (const actor *body = world->actors; body < end; body++)
        cells.starts[cell_of(&cells, per_metre, body->position) + 2] += in_crowd(body);
    for (uint32_t cell = 0; cell < cells.cell_count; cell++) {
        cells.count += cells.starts[cell + 2];
        cells.starts[cell + 2] = cells.count;
    }
    for (actor *body = world->actors; body < end; body++) {
        if (!in_crowd(body))
            continue;
        uint32_t cell = cell_of(&cells, per_metre, body->position);
        cells.members[cells.starts[cell + 1]++] = (member){
            .solid = solid_of(world->rules, body), .wish = body->wish, .body = body, .cell = cell};
    }
    return cells;
}

/* Whoever stands about, and any crate, is pushed out of the way instead. Of two who meet head on,
 * the older presses through. */
static void give_way(member *self, const member *other, lf_vec3 way_out)
{
    if (vec_dot(self->wish, way_out) >= 0)
        return;
    bool head_on = vec_dot(other->wish, way_out) > 0;
    if (other->solid.mass != ANCHORED &&
        (vec_is_zero(other->wish) || (head_on && self->solid.id < other->solid.id)))
        return;
    self->blocked = true;
    self->lean += (int64_t)self->wish.y * way_out.x - (int64_t)self->wish.x * way_out.y;
}

static void meet(member *a, member *b)
{
    lf_vec3 way_out = overlap_way_out(&a->solid, &b->solid);
    if (vec_is_zero(way_out))
        return;
    lf_vec3 share = overlap_share(&a->solid, &b->solid, way_out);
    a->push_x += share.x;
    a->push_y += share.y;
    b->push_x += share.x - way_out.x;
    b->push_y += share.y - way_out.y;
    give_way(a, b, way_out);
    give_way(b, a, (lf_vec3){-way_out.x, -way_out.y, 0});
}

static inline void meet_stretch(const grid *cells, member *self, uint32_t from, uint32_t to)
{
    for (member *other = cells->members + from; other < cells->members + to; other++) {
        if (overlap_possible(self->solid.position, other->solid.position, cells->cell_size))
            meet(self, other);
    }
}

/* The members from index `from` to the start of `end_cell`, which may have wrapped round. */
static inline void meet_row(const grid *cells, member *self, uint32_t from, uint32_t end_cell)
{
    if (end_cell <= cells->cell_count) {
        meet_stretch(cells, self, from, cells->starts[end_cell]);
        return;
    }
    meet_stretch(cells, self, from, cells->count);
    meet_stretch(cells, self, 0, cells->starts[end_cell - cells->cell_count]);
}

static void take_push(const member *self, int32_t interval)
{
    actor *body = self->body;
    lf_vec3 push = vec_clamp_each(
        (lf_vec3){fix_saturate(self->push_x), fix_saturate(self->push_y), 0}, PUSH_LIMIT);
    body->shove = (lf_vec3){push.x / interval, push.y / interval, 0};
    body->sidestep = (int8_t)(!self->blocked ? 0 : (self->lean < 0 ? -1 : 1));
    /* Running into somebody also costs speed, but never turns a body round. */
    lf_vec3 slowed = vec_along(body->velocity, body->shove, FIX(LF_TICK_RATE));
    if (vec_dot(slowed, push) < 0)
        body->velocity = vec_clamp_each(slowed, SPEED_LIMIT);
}

static fix16_t widest_body(const lf_world *world)
{
    fix16_t width = 2 * world->rules->character.radius;
    for (uint32_t i = 0; i < world->match->actor_count; i++) {
        if (world->actors[i].kind == LF_KIND_CRATE)
            return fix16_max(width, world->rules->crate.size);
    }
    return width;
}

void crowd_spread(lf_world *world)
{
    int32_t interval = world->rules->physics.crowd_interval;
    if (world->match->ticks % (uint32_t)interval != 0)
        return;
    grid cells = grid_fill(world, widest_body(world));
    /* Each pair meets once: a member looks on along its own row, and at the row above. */
    for (uint32_t i = 0; i < cells.count; i++) {
        member *self = &cells.members[i];
        uint32_t above = (self->cell + cells.side - 1) & (cells.cell_count - 1);
        meet_row(&cells, self, i + 1, self->cell + 2);
        meet_row(&cells, self, cells.starts[above], above + 3);
    }
    for (uint32_t i = 0; i < cells.count; i++)
        take_push(&cells.members[i], interval);
}
