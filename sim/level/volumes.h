/* What a level's volumes do to a body. These are pure functions, shared by the step and by the
 * building of navigation, so that a link leads where its rider really goes. */
#ifndef LOCKFIRE_SIM_LEVEL_VOLUMES_H
#define LOCKFIRE_SIM_LEVEL_VOLUMES_H

#include "sim/physics/mover.h"
#include "sim/setup.h"

/* The most volumes that act on one body at once. */
#define VOLUME_CAPACITY 16

/* Lists the entities whose trigger brushes the hull overlaps, a lift's shaft included: the lowest
 * `capacity` of them, each once and in rising order. Returns how many it listed. */
uint32_t volume_touching(const lf_setup *setup, lf_vec3 position, hull shape, const entity **found,
                         uint32_t capacity);

/* What a launch pad gives, once for each entry. */
lf_vec3 volume_launch_velocity(const lf_rules *rules, const entity *pad);

/* What a push volume sets the velocity to, on every tick that it is touched. */
lf_vec3 volume_push_velocity(const lf_rules *rules, const entity *push);

/* The height at which a lift holds the feet of those whom it has carried up. */
fix16_t volume_lift_top(const lf_setup *setup, const entity *lift);

/* Call it on each tick, before steering and the mover, for a body that touches the shaft. True
 * while the lift carries the body, which then feels no gravity. At the top the body counts as
 * grounded, so it can walk off. */
bool volume_lift_carry(const lf_setup *setup, const entity *lift, hull shape, mover *body);

/* The same, for the first of the lifts that the body touches that will carry it. */
bool volume_lifts_carry(const lf_setup *setup, hull shape, mover *body);

#endif
