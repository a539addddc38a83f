/* The links that are not walks: drops over ledges, and rides on teleporters, lifts and pads. A
 * plain drop is checked with a few traces. Anything else is simulated, with the mover. */
#include "sim/load/nav_rider.h"
#include "sim/load/nav_survey.h"

/* A long ledge gets a drop for each stretch of this many cells. */
#define STRETCH_CELLS 8
/* The most brink that may lie between an area and its fall. */
#define BRINK_CELLS 3
/* A drop aims this far past the fall's first cell, and a ride this far into its device. */
#define AIM_BEYOND MILLI(500)
/* The ground under a drop is tried at intervals that a hull cannot fall between. */
#define LANDING_INTERVAL MILLI(500)
#define MAX_LANDINGS 32
#define MAX_RIDE_TICKS (30 * LF_TICK_RATE)
#define MAX_APPROACH_TICKS (3 * LF_TICK_RATE)
/* What a passage costs in metres: so much for slowing down, and a walk's worth for its time. */
#define PASSAGE_COST FIX(3)
#define COST_PER_TICK (FIX(4) / LF_TICK_RATE)

/* ---- Rides ---- */

/* Heads from `start` for the aim. Returns the ticks until the rider is back on its feet, unhurt, at
 * `end`, or 0 if that never happens. */
static int32_t ride(survey *scan, lf_vec3 start, lf_vec3 aim, fix16_t speed, lf_vec3 *end)
{
    rider who = {.body = {.position = start, .grounded = true}};
    fix16_t bottom = geometry_bounds(scan->mesh->space).min.z;
    bool under_way = false;
    for (int32_t tick = 1; tick < (under_way ? MAX_RIDE_TICKS : MAX_APPROACH_TICKS); tick++) {
        if (!under_way)
            who.body.velocity = vec_with_length(vec_flat(vec_sub(aim, who.body.position)), speed);
        rider_step(scan->setup, &scan->limits, &who);
        *end = who.body.position;
        survey_spend_on(scan, hull_bounds(*end, ground_wary_hull(scan)));
        if (survey_failed(scan) || end->z < bottom ||
            ground_is_harmful(scan, *end, scan->limits.shape))
            return 0;
        if (under_way && rider_has_footing(&who))
            return tick;
        under_way = under_way || !rider_has_footing(&who);
    }
    return 0;
}

/* Nobody keeps exactly to a line or a speed, so the ride must also be safe a little to each side.
 */
static bool simulate(survey *scan, nav_link *link)
{
    passage *way = &link->passage;
    int32_t ticks = ride(scan, way->start, way->aim, NAV_CAREFUL_SPEED, &way->end);
    link->cost = PASSAGE_COST + ticks * COST_PER_TICK;
    lf_vec3 course = vec_sub(way->aim, way->start);
    for (int32_t sign = -1; sign <= 1 && ticks > 0; sign += 2) {
        lf_vec3 aside = vec_with_length((lf_vec3){sign * course.y, -sign * course.x, 0}, CELL);
        lf_vec3 start = trace_hull(scan->mesh->space, way->start, vec_add(way->start, aside),
                                   scan->limits.shape, MASK_MOVEMENT)
                            .end;
        lf_vec3 end;
        ticks = ride(scan, start, way->aim, NAV_CAREFUL_SPEED * (3 + sign) / 4, &end);
    }
    return ticks > 0;
}

static bool plan_ride(survey *scan, nav_link *link, lf_vec3 threshold)
{
    hull tall = ground_wary_hull(scan);
    tall.height += 2 * scan->reach;
    const entity *device = ground_device(scan, vec_raised(threshold, -scan->reach), tall);
    if (device == NULL)
        return false;
    bounds box = geometry_entity_bounds(scan->mesh->space, device);
    link->action = NAV_ENTER;
    link->passage.aim =
        (lf_vec3){clamp_inset(threshold.x, box.min.x, box.max.x, AIM_BEYOND),
                  clamp_inset(threshold.y, box.min.y, box.max.y, AIM_BEYOND), threshold.z};
    return simulate(scan, link);
}

/* ---- Drops ---- */

typedef enum landing {
    LANDING_DEADLY,
    LANDING_UNCLEAR, /* on a steep face or in a volume */
    LANDING_SAFE
} landing;

static landing fall_from(survey *scan, lf_vec3 point, lf_vec3 *end)
{
    uint32_t mask = MASK_MOVEMENT | CONTENTS_LAVA | CONTENTS_SLIME | CONTENTS_TRIGGER;
    lf_vec3 deepest = {point.x, point.y, geometry_bounds(scan->mesh->space).min.z};
    trace fall = trace_hull(scan->mesh->space, point, deepest, scan->limits.shape, mask);
    hull swept = {scan->limits.shape.radius, scan->limits.shape.height + point.z - fall.end.z};
    survey_spend_on(scan, hull_bounds(fall.end, swept));
    *end = fall.end;
    if (!fall.hit || ground_is_harmful(scan, vec_raised(fall.end, -2 * TRACE_GAP), swept))
        return LANDING_DEADLY;
    bool solid = (scan->setup->level->brushes[fall.brush].contents & MASK_MOVEMENT) != 0;
    bool firm = !fall.start_solid && fall.normal.z >= scan->limits.floor_normal_z;
    return solid && firm ? LANDING_SAFE : LANDING_UNCLEAR;
}

/* How far forward a careful walker gets while falling so far. */
static fix16_t overshoot(const survey *scan, fix16_t height)
{
    uint64_t seconds_squared = (uint64_t)fix_muldiv(height, FIX(2), scan->limits.gravity) << 16;
    fix16_t distance = fix_mul((fix16_t)wide_sqrt(seconds_squared), NAV_CAREFUL_SPEED);
    return fix16_min(distance, MAX_LANDINGS * LANDING_INTERVAL);
}

static bool plan_drop(survey *scan, nav_link *link, lf_vec3 threshold, lf_vec3 direction)
{
    const hull shape = scan->limits.shape;
    link->action = NAV_DROP;
    link->passage.aim = vec_along(threshold, direction, AIM_BEYOND);
    landing worst = fall_from(scan, threshold, &link->passage.end);
    fix16_t height = fix16_max(threshold.z - link->passage.end.z, 0);
    link->cost = PASSAGE_COST + height / 2;

    lf_vec3 farthest = vec_along(threshold, direction, overshoot(scan, height));
    farthest = trace_hull(scan->mesh->space, threshold, farthest, shape, MASK_MOVEMENT).end;
    for (fix16_t along = rough_distance(threshold, farthest); along > 0 && worst != LANDING_DEADLY;
         along -= LANDING_INTERVAL) {
        lf_vec3 end;
        landing there = fall_from(scan, vec_along(threshold, direction, along), &end);
        worst = there < worst ? there : worst;
    }
    return worst == LANDING_SAFE || (worst == LANDING_UNCLEAR && simulate(scan, link));
}

/* ---- Finding them ---- */

/* Goes straight out from one cell of an area's side, over any brink. Returns the edge that ends
 * this, and the point just beyond it. */
static int32_t way_out(const survey *scan, int32_t area, int32_t side, int32_t along,
                       lf_vec3 *beyond)
{
    const area_detail *detail = &scan->mesh->details[area];
    cell at = side_cell(&detail->cells, side, along);
    fix16_t z = area_height(scan->mesh, detail, cell_point(at, 0));
    int32_t edge = areas_edge(scan, area, side, along);
    for (int32_t i = 0; i < BRINK_CELLS && edge >= 0 && scan->patches[edge].brink; i++) {
        at = cell_beyond(at, side);
        z = scan->patches[edge].z;
        edge = *survey_edge(scan, edge, side, at.x, at.y);
    }
    *beyond = cell_point(cell_beyond(at, side), z);
    return edge >= 0 ? EDGE_BLOCKED : edge;
}

static void add_passage(survey *scan, int32_t area, int32_t side, int32_t along)
{
    const area_detail *detail = &scan->mesh->details[area];
    lf_vec3 start = cell_point(side_cell(&detail->cells, side, along), 0);
    start.z = area_height(scan->mesh, detail, start);
    cell unit = cell_beyond((cell){0, 0}, side);
    lf_vec3 direction = {FIX(unit.x), FIX(unit.y), 0};

    nav_link link = {.from = area, .to = NO_AREA, .passage = {.start = start}};
    lf_vec3 threshold;
    bool falls = way_out(scan, area, side, along, &threshold) == EDGE_FALL;
    if (falls ? plan_drop(scan, &link, threshold, direction) : plan_ride(scan, &link, threshold)) {
        survey_add_link(scan, &link);
        survey_add_seed(scan, link.passage.end);
    }
}

void passages_add(survey *scan, int32_t area)
{
    lf_vec3 beyond;
    for (int32_t side = 0; side < SIDE_COUNT; side++) {
        int32_t length = side_length(&scan->mesh->details[area].cells, side);
        for (int32_t first = 0, last = 0; first < length && !survey_failed(scan); first = ++last) {
            int32_t edge = way_out(scan, area, side, first, &beyond);
            while (last + 1 < fix16_min(length, first + STRETCH_CELLS) &&
                   way_out(scan, area, side, last + 1, &beyond) == edge)
                last++;
            if (edge != EDGE_BLOCKED)
                add_passage(scan, area, side, (first + last) / 2);
        }
    }
}
