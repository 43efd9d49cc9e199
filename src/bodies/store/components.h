// What only some bodies have: joints, gaits, routes and things to watch for.
//
// All of it is state, in plain arrays without padding, whose order follows from their contents alone.
#pragma once

#include "base/array.h"
#include "base/maths.h"

#include <silt/joint.h>
#include <silt/mover.h>

// A joint's id names its index. A free entry is zero but for `generation`, its link and its NO_SLOT ends.
typedef struct joint {
    position anchor;
    uint64_t user_data;
    vec offsets[2];
    uint32_t ends[2]; // slots; the second is NO_SLOT for the anchor
    uint32_t kind;
    float length, break_force, hertz, damping_ratio, motor_speed, motor_torque;
    float forces[2]; // of the last substep, for warm starting; only a pin has a second
    uint32_t generation;
    // One more than the index of the next joint on each end's body, or 0. The first also links free entries.
    uint32_t next[2];
} joint;

// The ranges that the public headers give.
#define MAX_JOINT_OFFSET 4096.0F
#define MAX_JOINT_LENGTH 2097152.0F
#define MIN_JOINT_HERTZ 0.01F
#define MAX_JOINT_HERTZ 1000.0F
#define MAX_DAMPING_RATIO 100.0F
#define MAX_WALK_SPEED 10000.0F
#define MAX_SLOPE_LIMIT 80.0F
#define MAX_WALK_ACCELERATION 1e6F
#define MAX_LIFETIME 1e6F

typedef enum ground_kind {
    GROUND_NONE,
    GROUND_TERRAIN,
    GROUND_BODY
} ground_kind;

typedef struct walker {
    uint32_t slot;
    uint32_t ground_kind;
    silt_body ground; // may be stale
    vec normal, ground_velocity;
    float speed;
    float step_height, slope_limit, acceleration, air_acceleration; // as in silt_gait
    float climbed, descended; // px by which the last stretch of its way was steeper than the limit
    uint16_t material, blocked;
} walker;

typedef struct route {
    uint32_t slot;
    uint32_t first, count; // in the array of route points, where routes follow one another without gaps
    uint32_t mode;
    uint32_t leg; // which point it is heading for; under 2 * count, as a shuttle counts on along its way back
    float speed;
} route;

// A sensor, or a body that reports liquid.
typedef struct detector {
    uint32_t slot;
    uint32_t wet;
} detector;

// A body in a sensor, as of the last step. Either may have gone since.
typedef struct overlap {
    silt_body sensor, visitor;
    uint64_t sensor_data, visitor_data;
    position at; // the visitor's centre
} overlap;

typedef ARRAY(overlap) overlap_array;

typedef struct components {
    ARRAY(joint) joints;
    uint32_t free_joint; // one more than an index, or 0

    // These three are sorted by slot. Every walker, sensor and body that reports liquid has its entry.
    ARRAY(walker) walkers;
    ARRAY(route) routes;
    ARRAY(detector) detectors;

    ARRAY(position) route_points;
    overlap_array overlaps; // sorted by the sensor's slot, and then the visitor's id
} components;

// Does `action` to each array of the parts, by its name.
#define EACH_COMPONENT_ARRAY(action)                                                                         \
    action(joints) action(walkers) action(routes) action(detectors) action(route_points) action(overlaps)

_Static_assert(sizeof(joint) == 96 && sizeof(walker) == 64 && sizeof(overlap) == 48, "parts have no padding");

// A slot's record in one of the sorted tables, or null.
#define TABLE_FIND(table, slot)                                                                              \
    ((__typeof__((table).at))sl_table_find((table).at, sizeof *(table).at, (table).count, slot))
void *sl_table_find(void *records, size_t size, uint32_t count, uint32_t slot);

static inline silt_joint joint_id(const components *components, uint32_t index)
{
    return (uint64_t)components->joints.at[index].generation << 32 | index;
}

// A rod of no length holds two points together.
static inline bool joint_is_pin(const joint *joint)
{
    return joint->kind == SILT_JOINT_ROD && joint->length < 0.01F;
}

// Where an offset points once its body has turned.
static inline vec joint_arm(vec offset, float angle)
{
    if (offset.x == 0 && offset.y == 0)
        return offset;
    const vec turn = vec_from_angle(angle);
    return vec_add_scaled(vec_scale(offset, turn.x), vec_perp(offset), turn.y);
}

extern const silt_gait sl_default_gait;

static inline void walker_set_gait(walker *walker, const silt_gait *gait)
{
    walker->step_height = gait->step_height;
    walker->slope_limit = gait->slope_limit;
    walker->acceleration = gait->acceleration;
    walker->air_acceleration = gait->air_acceleration;
}

// After how many legs a route's count of them starts again. One that is taken once has an idle leg at its
// end.
static inline uint32_t route_period(const route *route)
{
    if (route->mode == SILT_ROUTE_SHUTTLE)
        return max_u(2 * (route->count - 1), 1);
    return route->count + (route->mode == SILT_ROUTE_ONCE);
}

static inline bool route_has_ended(const route *route)
{
    return route->mode == SILT_ROUTE_ONCE && route->leg == route->count;
}

static inline bool overlap_precedes(const overlap *a, const overlap *b)
{
    if (a->sensor == b->sensor)
        return a->visitor < b->visitor;
    const uint32_t slot_a = (uint32_t)a->sensor, slot_b = (uint32_t)b->sensor;
    return slot_a != slot_b ? slot_a < slot_b : a->sensor < b->sensor;
}
