// The records of the components that only some bodies have: joints, walkers, routes, detectors and overlaps.
//
// All of them are part of the world's state, and have no padding. The code that acts on them is in joints/
// and actors/. Hashes and checkpoints treat all but the joints as part of their slot, so a change to the
// components of a resting body must mark that slot dirty. A change to a joint must call joint_mark_dirty.
#pragma once

#include "base/array.h"
#include "base/maths.h"
#include "bodies/store/dirty_list.h"
#include "bodies/store/marks.h"
#include "bodies/store/table.h"

#include <silt/joint.h>
#include <silt/mover.h>

enum {
    JOINT_NO_CONTACT = 1, // its bodies do not collide with each other
    JOINT_LIMITED = 2,
    JOINT_MOTORIZED = 4,
    JOINT_NEEDS_TERRAIN = 8,
    JOINT_ALL_FLAGS = 15
};

// A joint's id holds its index. In a free entry both ends are NO_SLOT, and all other fields are zero except
// `generation` and the link to the next free entry.
typedef struct joint {
    position anchor;
    uint64_t user_data;
    vec offsets[2];   // in each body's local frame, from its centre of mass
    uint32_t ends[2]; // slots; the second is NO_SLOT if the joint is fixed to `anchor`
    uint32_t kind;
    float length, break_force, hertz, damping_ratio, motor_speed, motor_torque;
    float forces[2]; // of the last substep, for warm starting; its kind says which rows they belong to
    uint32_t generation;
    // One more than the index of the next joint on each end's body, or 0. The first also links free entries.
    uint32_t next[2];
    uint32_t previous[2]; // the same for the joint before it; files leave these out
    uint32_t flags;
    float angle; // of the first body less that of the second, at which the joint's own angle is 0
    vec axis;    // of unit length, in the second body's local frame
    float limits[2];
    float break_torque;
    float torque, motor_force, limit_force; // as `forces`
} joint;

typedef ARRAY(uint64_t) joint_list; // indices of joints, as wide as sl_sort_numbers needs

// The ranges that the public headers give.
#define MAX_JOINT_OFFSET 4096.0F
#define MAX_JOINT_LENGTH 2097152.0F
#define MAX_JOINT_ANGLE (2 * PI)
#define MAX_HINGE_RANGE 6.0F
#define MIN_JOINT_HERTZ 0.01F
#define MAX_JOINT_HERTZ 1000.0F
#define MAX_DAMPING_RATIO 100.0F
#define MAX_WALK_SPEED 10000.0F
#define MAX_SLOPE_LIMIT 80.0F
#define MAX_WADING 1000.0F
#define MAX_WALK_ACCELERATION 1e6F
#define MAX_LIFETIME 1e6F

// Far more than any joint exerts, and little enough that a substep cannot overflow with it.
#define MAX_JOINT_FORCE 1e30F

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
    uint32_t first, count; // its run in the pool of route points
    uint32_t mode;
    uint32_t leg; // the point that it heads for; a shuttle keeps counting past `count` as it returns
    float speed;
    uint32_t is_target; // 1 for the one step of silt_body_move_to, at whose end the spin stops too
} route;

// Marks a body that detects overlaps: a sensor, or a body that reports liquid or touches.
typedef struct detector {
    uint32_t slot;
    uint32_t wet;         // 1 if it was in liquid after the last step
    uint32_t checks_left; // the steps for which it still looks for liquid while it rests
} detector;

enum {
    // A resting body looks for liquid for this many steps after the last change near it. That is long enough
    // for liquid that has landed to count as resting.
    LIQUID_CHECKS = 8
};

// A body that overlapped a sensor in the last step. Either of them may have been destroyed since.
typedef struct overlap {
    silt_body sensor, visitor;
    uint64_t sensor_data, visitor_data;
    position at; // the visitor's centre
} overlap;

typedef ARRAY(overlap) overlap_array;

// The overlaps whose visitor is, or was, the body in a slot. They outlive it until the next step.
typedef struct overlap_list {
    uint32_t slot;
    uint32_t first, count; // its run in the pool of overlaps, in the order of overlap_precedes
} overlap_list;

// A touch that has been reported to have begun. Either body may have been destroyed since.
typedef struct body_touch {
    silt_body body, other; // `other` is null for the terrain
    uint64_t user_data, other_user_data;
    position at; // the centre of `body`
} body_touch;

typedef ARRAY(body_touch) touch_array;

enum {
    JOINTS_PER_PAGE = 16 // changes are tracked by page, which keeps checkpoints of moving joints cheap
};

typedef struct components {
    ARRAY(joint) joints;    // its storage never shrinks, so a restore needs no memory for it
    uint32_t free_joint;    // one more than an index, or 0
    dirty_list joint_pages; // not part of the state

    // Every walker, sensor and body that reports liquid or touches has its record.
    SLOT_TABLE(walker) walkers;
    SLOT_TABLE(route) routes;
    SLOT_TABLE(detector) detectors;
    SLOT_TABLE(overlap_list) overlap_lists;

    // The shapes that were terrain, and will be again. A mark's value counts the steps that it has slept.
    mark_list fallen;
    // The shapes that the next step examines for reactions, whatever is near them. Every new shape is one.
    mark_list reacting;

    touch_array touches; // sorted by `body` and then by `other`

    ARRAY(position) route_points;
    overlap_array overlaps;
} components;

static inline void joint_mark_dirty(components *components, uint32_t index)
{
    dirty_list_mark(&components->joint_pages, index / JOINTS_PER_PAGE);
}

// Makes room for `count` joints in all. Returns false if memory runs out.
static inline bool joints_reserve(components *components, heap *heap, uint32_t count)
{
    return ARRAY_RESERVE(heap, components->joints, count) &&
           ARRAY_RESERVE_ZEROED(heap, components->joint_pages.entries, divide_up(count, JOINTS_PER_PAGE));
}

_Static_assert(sizeof(joint) == 144 && sizeof(walker) == 72 && sizeof(overlap) == 48,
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
