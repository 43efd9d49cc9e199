// What only some bodies have: joints, gaits, routes and things to watch for.
//
// All of it is state, in plain arrays without padding, whose order follows from their contents alone.
#pragma once

#include "base/heap.h"
#include "base/maths.h"

#include <silt/joint.h>
#include <silt/mover.h>

// A joint's id names its index. A free entry is zero but for `generation`, `next_free` and its NO_SLOT ends.
typedef struct joint {
    position anchor;
    uint64_t user_data;
    vec offsets[2];
    uint32_t ends[2]; // slots; the second is NO_SLOT for the anchor
    uint32_t kind;
    float length, break_force, hertz, damping_ratio, motor_speed, motor_torque;
    float force; // of the last substep, for warm starting
    uint32_t generation;
    uint32_t next_free; // one more than an index, or 0
} joint;

typedef enum footing {
    FOOTING_NONE,
    FOOTING_TERRAIN,
    FOOTING_BODY
} footing;

typedef struct walker {
    uint32_t slot;
    uint32_t footing;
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
typedef struct watcher {
    uint32_t slot;
    uint32_t wet;
} watcher;

// A body in a sensor, as of the last step. Either may have gone since.
typedef struct overlap {
    silt_body sensor, visitor;
    uint64_t sensor_data, visitor_data;
    position at; // the visitor's centre
} overlap;

typedef ARRAY(overlap) overlap_array;

typedef struct parts {
    ARRAY(joint) joints;
    uint32_t free_joint; // one more than an index, or 0

    // These three are sorted by slot. Every walker, sensor and body that reports liquid has its entry.
    ARRAY(walker) walkers;
    ARRAY(route) routes;
    ARRAY(watcher) watchers;

    ARRAY(position) route_points;
    overlap_array overlaps; // sorted by the sensor's slot, and then the visitor's id
} parts;

// Does `action` to each array of the parts, by its name.
#define EACH_PART_ARRAY(action)                                                                              \
    action(joints) action(walkers) action(routes) action(watchers) action(route_points) action(overlaps)

_Static_assert(sizeof(joint) == 88 && sizeof(walker) == 64 && sizeof(overlap) == 48, "parts have no padding");
