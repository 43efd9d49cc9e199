// Checking the slots and components of a file.
#include "bodies/validate.h"

#include "base/check.h"
#include "base/error.h"
#include "bodies/joints/kinds.h"
#include "bodies/lifecycle.h"
#include "bodies/store/body_def.h"

#include <string.h>

// How far a stored mass may be from the one that the radius and density give, as a fraction.
static const float MASS_TOLERANCE = 1e-5F;

// Slots, before they are placed

static silt_status check_body(const bodies *bodies, const slot_record *record)
{
    const body *body = &record->body;
    const cold_data *cold = &record->cold;
    TRY(sl_check_range("generation", cold->generation, 1, UINT32_MAX));
    TRY(sl_check_range("radius", body->radius, SILT_MIN_RADIUS,
                       body->flags & BODY_SHAPE ? MAX_SHAPE_RADIUS : SILT_MAX_RADIUS));
    if (!box_holds(box_grow(bodies->terrain->bounds, GRID_OUTSIDE), position_pixel(body->at)))
        return FAIL(SILT_ERROR_FORMAT, "it is far outside the world");
    const bool responds = cold->type != SILT_BODY_STATIC && cold->type != SILT_BODY_KINEMATIC;
    if (set_for_type(cold->type) != (record->set == SET_ASLEEP ? SET_AWAKE : record->set) ||
        responds != (body->inverse_mass > 0) ||
        (cold->type == SILT_BODY_KINEMATIC) != !!(body->flags & BODY_KINEMATIC) ||
        body->flags & (BODY_REMOVED | BODY_IN_SOLVER))
        return FAIL(SILT_ERROR_FORMAT, "its state does not suit its type");
    return SILT_OK;
}

// Checks that every sleeper is in one ring of sleepers, and that the free list leads through free slots to
// its end.
static silt_status check_links(const slot_record *records, uint32_t count, uint32_t free_slot,
                               uint8_t *linked)
{
    for (uint32_t slot = 0; slot < count; slot++) {
        const uint32_t next = records[slot].cold.next;
        if (records[slot].set == SET_ASLEEP &&
            (next >= count || records[next].set != SET_ASLEEP || linked[next]++))
            return FAIL(SILT_ERROR_FORMAT, "a ring of sleeping bodies is broken");
    }
    for (uint32_t slot = free_slot; slot != NO_SLOT; slot = records[slot].cold.next)
        if (slot >= count || records[slot].set != SET_NONE || records[slot].cold.generation == 0 ||
            linked[slot]++)
            return FAIL(SILT_ERROR_FORMAT, "the list of free slots is broken");
    return SILT_OK;
}

silt_status sl_validate_slot_records(const bodies *bodies, const slot_record *records, uint32_t count,
                                     uint32_t contact_count)
{
    uint64_t claimed = 0;
    for (uint32_t slot = 0; slot < count; slot++) {
        claimed += records[slot].body.cached_count;
        if (records[slot].set != SET_NONE && check_body(bodies, &records[slot]) != SILT_OK)
            return FAIL(SILT_ERROR_FORMAT, "body %u: %s", slot, sl_error_message());
    }
    if (claimed != contact_count)
        return FAIL(SILT_ERROR_FORMAT, "its contacts do not add up");
    const size_t size = (size_t)count + 1;
    uint8_t *linked = sl_alloc_zeroed(bodies->heap, size);
    const silt_status status =
        linked ? check_links(records, count, bodies->free_slot, linked) : FAIL_MEMORY();
    sl_free(bodies->heap, linked, size);
    return status;
}

// Bodies and components, once they are in place

static bool lives(const bodies *bodies, uint32_t slot)
{
    return slot < bodies->places.count && bodies->places.at[slot] != NO_PLACE;
}

static bool within(float value, float min, float max)
{
    return value >= min && value <= max;
}

static bool vec_within(vec value, float max)
{
    return within(value.x, -max, max) && within(value.y, -max, max);
}

static bool is_in_world(const bodies *bodies, position at)
{
    return box_holds(box_grow(bodies->terrain->bounds, 1), position_pixel(at));
}

// Whether each record belongs to a living body that has one of `flags`.
static bool table_is_valid(const bodies *bodies, const void *records, size_t size, uint32_t count,
                           uint32_t flags)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot;
        memcpy(&slot, (const char *)records + i * size, sizeof slot);
        if (!lives(bodies, slot) || !(bodies_at(bodies, slot)->flags & flags))
            return false;
    }
    return true;
}

#define TABLE_IS_VALID(bodies, table, flags)                                                                 \
    table_is_valid(bodies, (table).at, sizeof *(table).at, (table).count, flags)

static bool body_is_valid(const bodies *bodies, uint32_t slot)
{
    const uint32_t flags = bodies_at(bodies, slot)->flags;
    const cold_data *cold = &bodies->cold.at[slot];
    return cold->type <= SILT_BODY_PROJECTILE &&
           (flags & ~(uint32_t)BODY_SHAPE) >> BODY_REPORTS_SHIFT <= REPORT_BITS &&
           !(flags & BODY_SENSOR && flags & (BODY_WALKER | BODY_PROJECTILE)) &&
           !(flags & BODY_WALKER) == (cold->type != SILT_BODY_WALKER) &&
           !(flags & BODY_PROJECTILE) == (cold->type != SILT_BODY_PROJECTILE) &&
           !(flags & BODY_PROJECTILE) == (bodies_set_of(bodies, slot) != SET_PROJECTILES) &&
           (flags & BODY_WALKER ? bodies_walker(bodies, slot) != NULL : !(flags & BODY_GROUNDED)) &&
           (!(flags & BODY_HAS_DETECTOR) || TABLE_FIND(bodies->components.detectors, slot)) &&
           within(cold->lifetime, 0, MAX_LIFETIME);
}

static bool joint_is_valid(const bodies *bodies, const joint *joint)
{
    for (int end = 0; end < 2; end++) {
        const uint32_t slot = joint->ends[end];
        if ((slot != NO_SLOT && (!lives(bodies, slot) || bodies_set_of(bodies, slot) == SET_PROJECTILES)) ||
            !vec_within(joint->offsets[end], MAX_JOINT_OFFSET) ||
            !within(joint->forces[end], -MAX_JOINT_FORCE, MAX_JOINT_FORCE))
            return false;
    }
    return joint->ends[0] != joint->ends[1] && joint->kind < JOINT_KIND_COUNT &&
           joint->limits[0] <= joint->limits[1] && (joint->ends[1] != NO_SLOT || joint->next[1] == 0) &&
           is_in_world(bodies, joint->anchor) && within(joint->length, 0, MAX_JOINT_LENGTH) &&
           within(joint->break_force, 0, SILT_MAX_FORCE) && within(joint->motor_torque, 0, SILT_MAX_FORCE) &&
           within(joint->hertz, MIN_JOINT_HERTZ, MAX_JOINT_HERTZ) &&
           within(joint->damping_ratio, 0, MAX_DAMPING_RATIO) &&
           within(joint->motor_speed, -SILT_MAX_SPEED, SILT_MAX_SPEED);
}

// Whether each body's list has only its own joints, and the lists have `ends` entries in all. A list that
// loops would have more.
static bool joint_lists_are_valid(const bodies *bodies, uint32_t ends)
{
    for (uint32_t slot = 0; slot < bodies->cold.count; slot++) {
        for (uint32_t link = bodies->cold.at[slot].joints; link != 0; ends--) {
            if (ends == 0 || link > bodies->components.joints.count)
                return false;
            const joint *joint = &bodies->components.joints.at[link - 1];
            if (joint->ends[0] != slot && joint->ends[1] != slot)
                return false;
            link = joint->next[joint->ends[0] != slot];
        }
    }
    return ends == 0;
}

static bool joints_are_valid(const bodies *bodies)
{
    const components *components = &bodies->components;
    for (uint32_t next = components->free_joint, seen = 0; next != 0;
         next = components->joints.at[next - 1].next[0])
        if (next > components->joints.count || components->joints.at[next - 1].ends[0] != NO_SLOT ||
            ++seen > components->joints.count)
            return false;
    uint32_t ends = 0;
    for (uint32_t i = 0; i < components->joints.count; i++) {
        const joint *joint = &components->joints.at[i];
        if (joint->ends[0] == NO_SLOT ? joint->ends[1] != NO_SLOT || joint->flags != 0
                                      : !joint_is_valid(bodies, joint))
            return false;
        ends += (joint->ends[0] != NO_SLOT) + (joint->ends[1] != NO_SLOT);
    }
    return joint_lists_are_valid(bodies, ends);
}

static bool walker_is_valid(const walker *walker)
{
    return walker->ground_kind <= GROUND_BODY && vec_within(walker->normal, 2) &&
           vec_within(walker->ground_velocity, 2 * SILT_MAX_SPEED) &&
           within(walker->speed, -MAX_WALK_SPEED, MAX_WALK_SPEED) &&
           within(walker->step_height, 0, SILT_MAX_RADIUS) &&
           within(walker->slope_limit, 0, MAX_SLOPE_LIMIT) &&
           within(walker->acceleration, 0, MAX_WALK_ACCELERATION) &&
           within(walker->air_acceleration, 0, MAX_WALK_ACCELERATION) &&
           within(walker->climbed, 0, 2 * SILT_MAX_RADIUS) &&
           within(walker->descended, 0, 2 * SILT_MAX_RADIUS) && walker->material < SILT_MAX_MATERIALS;
}

static bool routes_are_valid(const bodies *bodies)
{
    const components *components = &bodies->components;
    uint64_t points = 0;
    for (uint32_t i = 0; i < components->routes.count; i++) {
        const route *route = &components->routes.at[i];
        if (route->first != points || route->count - 1 >= SILT_MAX_ROUTE_POINTS ||
            route->mode > SILT_ROUTE_SHUTTLE || route->leg >= route_period(route) ||
            !within(route->speed, 0, SILT_MAX_SPEED))
            return false;
        points += route->count;
    }
    for (uint32_t i = 0; i < components->route_points.count; i++)
        if (!is_in_world(bodies, components->route_points.at[i]))
            return false;
    return points == components->route_points.count;
}

static bool components_are_valid(const bodies *bodies)
{
    const components *components = &bodies->components;
    bool valid = TABLE_IS_VALID(bodies, components->walkers, BODY_WALKER) &&
                 TABLE_IS_VALID(bodies, components->routes, BODY_KINEMATIC) &&
                 TABLE_IS_VALID(bodies, components->detectors, BODY_HAS_DETECTOR) &&
                 joints_are_valid(bodies) && routes_are_valid(bodies);
    for (uint32_t slot = 0; valid && slot < bodies->places.count; slot++)
        valid = !lives(bodies, slot) || body_is_valid(bodies, slot);
    for (uint32_t i = 0; valid && i < components->walkers.count; i++)
        valid = walker_is_valid(&components->walkers.at[i]);
    return valid;
}

static silt_status check_settings(const bodies *bodies)
{
    for (uint32_t slot = 0; slot < bodies->places.count; slot++) {
        if (bodies->places.at[slot] == NO_PLACE)
            continue;
        const silt_body_def def = sl_bodies_describe(bodies, slot);
        const float inverse_mass = bodies_at(bodies, slot)->inverse_mass;
        if (sl_check_body_settings(&def) != SILT_OK)
            return FAIL(SILT_ERROR_FORMAT, "body %u: %s", slot, sl_error_message());
        // shapes/state.c checks the mass of a shape.
        if (inverse_mass > 0 && !(bodies_at(bodies, slot)->flags & BODY_SHAPE) &&
            fabsf(inverse_mass * def.density * PI * square(def.radius) - 1) > MASS_TOLERANCE)
            return FAIL(SILT_ERROR_FORMAT, "body %u: its mass does not suit its size and density", slot);
    }
    return SILT_OK;
}

silt_status sl_validate_bodies(const bodies *bodies)
{
    TRY(check_settings(bodies));
    if (!components_are_valid(bodies))
        return FAIL(SILT_ERROR_FORMAT, "its joints, walkers, routes or sensors do not suit its bodies");
    return sl_check_range("the number of bodies", bodies->count, 0, SILT_MAX_BODIES);
}
