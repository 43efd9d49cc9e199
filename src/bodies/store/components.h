// The records of the components that only some bodies have: joints, walkers, routes and detectors.
//
// All of them are part of the world's state. They are plain arrays without padding, and their order depends
// only on their contents. The code that acts on them is in joints/ and actors/.
#pragma once

#include "base/array.h"
#include "base/maths.h"
#include "bodies/store/table.h"

#include <silt/joint.h>
#include <silt/mover.h>

// A joint's id holds its index. In a free entry both ends are NO_SLOT, and all other fields are zero except
// `generation` and the link to the next free entry.
typedef struct joint {
    position anchor;
    uint64_t user_data;
    vec offsets[2];
    uint32_t ends[2]; // slots; the second is NO_SLOT if the joint is fixed to `anchor`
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
#define MAX_WADING 1000.0F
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
    float climbed, descended; // px of recent climb and descent beyond what the slope limit allows
    float wading;             // as in silt_gait
    uint16_t material, blocked;
    uint32_t unused; // keeps the record free of padding
} walker;

typedef struct route {
    uint32_t slot;
    uint32_t first, count; // in the array of route points, where routes follow one another without gaps
    uint32_t mode;
    uint32_t leg; // the point that it heads for; a shuttle keeps counting past `count` as it returns
    float speed;
} route;

// Marks a body that detects overlaps: a sensor, or a body that reports entering and leaving liquid.
typedef struct detector {
    uint32_t slot;
    uint32_t wet; // 1 if it was in liquid after the last step
} detector;

// A body that overlapped a sensor in the last step. Either of them may have been destroyed since.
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

_Static_assert(sizeof(joint) == 96 && sizeof(walker) == 72 && sizeof(overlap) == 48,
               "components have no padding");

// Returns the number of legs after which a route's `leg` wraps to 0. A route that is followed once has an
// extra, idle leg at its end.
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

// The order in which overlaps are stored.
static inline bool overlap_precedes(const overlap *a, const overlap *b)
{
    if (a->sensor == b->sensor)
        return a->visitor < b->visitor;
    const uint32_t slot_a = (uint32_t)a->sensor, slot_b = (uint32_t)b->sensor;
    return slot_a != slot_b ? slot_a < slot_b : a->sensor < b->sensor;
}
