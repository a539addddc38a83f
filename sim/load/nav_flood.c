/* Spreads over the ground from a seed, and finds out what lies beyond each side of each patch. */
#include "sim/load/nav_survey.h"
#include "sim/world/rules.h"

/* Two samples whose heights fit their slope this well lie in one plane. */
#define PLANE_SLACK (CELL / 32)
/* A climb from one sample to the next is tried at this many ticks a cell. */
#define CLIMB_TICKS 3
/* A seed may lie this many cells from the ground that it floods. */
#define SEED_CELLS 2

static void reach(survey *scan, int32_t index)
{
    if (scan->patches[index].reached)
        return;
    scan->flooded = survey_grow(scan, scan->flooded, scan->flooded_count, 1, sizeof index);
    if (survey_failed(scan))
        return;
    scan->patches[index].reached = true;
    scan->flooded[scan->flooded_count++] = index;
}

static bool is_one_surface(const patch *from, const patch *to, int32_t side)
{
    if (from->hovering || to->hovering || from->sloping || to->sloping || from->z == to->z)
        return true;
    int32_t axis = side_axis(side);
    return from->slope[0] == to->slope[0] && from->slope[1] == to->slope[1] &&
           fix16_abs(from->z + side_sign(side) * from->slope[axis] - to->z) <= PLANE_SLACK;
}

/* Asks the mover itself, since a step may be too high, too steep or under too low a ceiling. */
static bool can_climb(survey *scan, lf_vec3 low, lf_vec3 high)
{
    survey_spend_on(scan, hull_bounds(low, ground_wary_hull(scan)));
    mover body = {.position = low, .grounded = true};
    for (int32_t left = CLIMB_TICKS; left > 0 && body.grounded; left--) {
        lf_vec3 rest = vec_sub(high, body.position);
        body.velocity = (lf_vec3){0, 0, 0};
        mover_step(scan->mesh->space, &scan->limits, &body,
                   (lf_vec3){rest.x / left, rest.y / left, 0});
    }
    return body.grounded && vec_within(body.position, high, CELL / 4);
}

/* AI does not jump, but it must know its way from wherever a player can jump to. */
static void seed_ledge(survey *scan, cell at, fix16_t z)
{
    fix16_t jump = scan->setup->rules->character.jump_height + scan->limits.step_height;
    lf_vec3 above = cell_point(at, z + jump);
    if (!trace_fits(scan->mesh->space, above, scan->limits.shape))
        return;
    trace down =
        trace_hull(scan->mesh->space, above, cell_point(at, z), scan->limits.shape, MASK_MOVEMENT);
    if (down.hit)
        survey_add_seed(scan, down.end);
}

/* A climb that was made from the other side is not tried again. */
static int32_t find_edge(survey *scan, int32_t index, cell from, int32_t side)
{
    cell to = cell_beyond(from, side);
    fix16_t z = patch_height(scan, index, from);
    int32_t next = ground_find(scan, to, z);
    if (next >= 0 && !is_one_surface(&scan->patches[index], &scan->patches[next], side) &&
        *survey_edge(scan, next, (side + 2) % SIDE_COUNT, to.x, to.y) != index) {
        lf_vec3 here = cell_point(from, z);
        lf_vec3 there = cell_point(to, scan->patches[next].z);
        if (there.z < z && !can_climb(scan, there, here))
            next = EDGE_FALL;
        else if (there.z > z && !can_climb(scan, here, there))
            next = EDGE_BLOCKED;
    }
    if (next == EDGE_BLOCKED || next == EDGE_HARM)
        seed_ledge(scan, to, z);
    return next;
}

static void find_edges(survey *scan, int32_t index)
{
    cell_rect cells = scan->patches[index].cells;
    for (int32_t side = 0; side < SIDE_COUNT; side++) {
        for (int32_t along = 0; along < side_length(&cells, side); along++) {
            cell from = side_cell(&cells, side, along);
            int32_t next = find_edge(scan, index, from, side);
            *survey_edge(scan, index, side, from.x, from.y) = next;
            if (next >= 0)
                reach(scan, next);
            if (next == EDGE_FALL && !scan->patches[index].plain)
                scan->patches[index].brink = true;
        }
    }
}

/* The ground in the seed's own cell, or else in the nearest ring of cells round it. */
static int32_t find_seed_patch(survey *scan, lf_vec3 seed)
{
    for (int32_t ring = 0; ring <= SEED_CELLS; ring++) {
        for (int32_t y = -ring; y <= ring; y++) {
            int32_t stride = y == -ring || y == ring ? 1 : 2 * ring;
            for (int32_t x = -ring; x <= ring; x += stride) {
                cell at = {cell_of(seed.x) + x, cell_of(seed.y) + y};
                int32_t found = ground_find(scan, at, seed.z);
                if (found >= 0)
                    return found;
            }
        }
    }
    return NO_PATCH;
}

void flood_from(survey *scan, lf_vec3 seed)
{
    scan->flooded_count = 0;
    int32_t first = find_seed_patch(scan, seed);
    if (first != NO_PATCH)
        reach(scan, first);
    for (uint32_t i = 0; i < scan->flooded_count && !survey_failed(scan); i++)
        find_edges(scan, scan->flooded[i]);
}
