// The storage of a world's bodies.
//
// A body keeps one slot for life, and its id names that slot. It also has a place in one of the sets, which
// changes with every sort. Sleeping and static bodies have sets of their own, so they cost a step nothing
// unless something comes near them.
#pragma once

#include "base/rules.h"
#include "bodies/shapes/shape_table.h"
#include "bodies/store/components.h"
#include "bodies/store/dirty_list.h"
#include "bodies/store/set.h"
#include "terrain/terrain.h"

#include <silt/world.h>

#include <silt/event.h>

typedef enum set_name {
    SET_AWAKE,
    SET_ASLEEP,
    SET_STATIC,
    SET_PROJECTILES, // has no grid and is never sorted, because nothing collides with a projectile
    SET_COUNT
} set_name;

#define NO_SLOT UINT32_MAX
#define NO_PLACE UINT32_MAX

// Where a shape was when all of its contacts were last searched for. A `turn` of zero means that they never
// were.
typedef struct searched_pose {
    cell at; // in grid units
    vec turn;
} searched_pose;

// The surface properties and the collision mask of a body, which every contact reads.
typedef struct surface {
    float friction_root; // the square root, so that the geometric mean of two frictions is one product
    float restitution, rolling_resistance;
    uint32_t mask;
} surface;

// Where a body has lingered, and for how long. See solver/lingering.h.
typedef struct lingering {
    cell origin;        // in grid units
    float angle;        // that it had there
    uint16_t looks;     // that found it near there, without a break; 0 means that the rest is not set
    uint16_t last_look; // the number of the latest, which wraps
} lingering;

// The properties of a body that a step seldom reads, kept apart to save cache space.
typedef struct cold_data {
    uint64_t user_data;
    silt_body shooter; // may be stale
    float lifetime;    // seconds left; 0 is for ever
    uint32_t joints;   // one more than the index of its first joint, or 0
    searched_pose searched;
    vec force;
    float torque;
    float density, friction, damping, spin_damping, gravity_scale;
    uint32_t type, color;
    uint32_t generation;
    uint32_t next; // the next slot in a sleeping island's ring, or in the list of free slots
    lingering lingering;
} cold_data;

typedef ARRAY(silt_event) event_array;

// Something that gives way before a body. See contacts/resistance.h.
typedef struct resistance {
    uint32_t slot;
    vec direction; // in which the body presses on it
    float max_force, friction;
    vec arms[2]; // from a shape's centre to the two points that bear it
} resistance;

// How much work the steps have had, in bodies, contacts and events. See trim.c.
typedef struct load_history {
    uint32_t peak;        // since the working memory was last freed
    uint32_t recent_peak; // in the last `steps` steps
    uint32_t steps;
} load_history;

typedef struct bodies {
    heap *heap;
    jobs *jobs;
    const terrain *terrain;
    const silt_world_config *config;
    body_set sets[SET_COUNT];
    ARRAY(body_place) places; // this and the next two arrays are indexed by slot
    ARRAY(surface) surfaces;
    ARRAY(cold_data) cold;
    uint32_t free_slot;
    uint32_t count;
    components components;
    shape_table shapes;
    dirty_list dirty;

    // The rest is not part of the world's state.
    event_array events;            // from the last step
    event_array spare_events;      // scratch space for sorting events
    ARRAY(sort_entry) event_order; // scratch space for sorting events
    ARRAY(resistance) resistances; // for the coming step
    index_array terrain_joints;    // includes every joint that needs terrain, if the next is set
    bool terrain_joints_listed;
    struct stepper *stepper; // the working memory of a step
    load_history load;
} bodies;

static inline set_name bodies_set_of(const bodies *bodies, uint32_t slot)
{
    return (set_name)(bodies->places.at[slot] >> PLACE_SET_SHIFT);
}

static inline uint32_t bodies_index_of(const bodies *bodies, uint32_t slot)
{
    return bodies->places.at[slot] & ((1U << PLACE_SET_SHIFT) - 1);
}

static inline body *bodies_at_place(const bodies *bodies, body_place place)
{
    return &bodies->sets[place >> PLACE_SET_SHIFT].bodies.at[place & ((1U << PLACE_SET_SHIFT) - 1)];
}

static inline body *bodies_at(const bodies *bodies, uint32_t slot)
{
    return bodies_at_place(bodies, bodies->places.at[slot]);
}

static inline silt_body bodies_id(const bodies *bodies, uint32_t slot)
{
    return (uint64_t)bodies->cold.at[slot].generation << 32 | slot;
}

// Returns the slot that an id names, or NO_SLOT if the id is stale or invalid.
static inline uint32_t bodies_slot(const bodies *bodies, silt_body id)
{
    const uint32_t slot = (uint32_t)id;
    const bool lives = slot < bodies->places.count && bodies->places.at[slot] != NO_PLACE;
    return lives && bodies_id(bodies, slot) == id ? slot : NO_SLOT;
}

// Call this when a body changes sets, or when anything changes in a body that is not moving.
static inline void bodies_mark_dirty(bodies *bodies, uint32_t slot)
{
    dirty_list_mark(&bodies->dirty, slot);
}

// The same, for a change that only hashes and checkpoints need to know of.
static inline void bodies_mark_record_dirty(bodies *bodies, uint32_t slot)
{
    dirty_list_add(&bodies->dirty, DIRTY_SINCE_HASH, slot);
    dirty_list_add(&bodies->dirty, DIRTY_SINCE_CHECKPOINT, slot);
}

static inline set_name set_for_type(uint32_t type)
{
    return type == SILT_BODY_STATIC ? SET_STATIC : type == SILT_BODY_PROJECTILE ? SET_PROJECTILES : SET_AWAKE;
}

// Returns true if a joint between two bodies keeps them from colliding. Such a joint is in the lists of both,
// so the search ends with the shorter list.
static inline bool bodies_joint_forbids_contact(const bodies *bodies, uint32_t a, uint32_t b)
{
    if (bodies->components.joints.count == 0)
        return false;
    const uint32_t slots[2] = {a, b};
    uint32_t links[2] = {bodies->cold.at[a].joints, bodies->cold.at[b].joints};
    for (int side = 0; links[0] != 0 && links[1] != 0; side = !side) {
        const joint *joint = &bodies->components.joints.at[links[side] - 1];
        const int end = joint->ends[0] != slots[side];
        if (joint->ends[!end] == slots[!side] && joint->flags & JOINT_NO_CONTACT)
            return true;
        links[side] = joint->next[end];
    }
    return false;
}

static inline bool bodies_collide(const bodies *bodies, const body *a, const body *b)
{
    return a->category & bodies->surfaces.at[b->slot].mask &&
           b->category & bodies->surfaces.at[a->slot].mask &&
           !bodies_joint_forbids_contact(bodies, a->slot, b->slot);
}

// Returns null if the body is a circle.
static inline shape *bodies_shape(const bodies *bodies, uint32_t slot)
{
    return shape_table_get(&bodies->shapes, slot);
}

// In px. A walker that is a shape must not tip over, so it turns as a disc of this size would.
#define UPRIGHT_RIM_RADIUS 1e9F

// Returns the radius of the uniform disc that has the body's mass and its moment of inertia. With this in the
// place of the radius, every formula for the spin of a disc holds for a shape too.
static inline float body_rim_radius(const bodies *bodies, const body *body)
{
    if (!(body->flags & BODY_SHAPE))
        return body->radius;
    return body->flags & BODY_WALKER ? UPRIGHT_RIM_RADIUS : bodies_shape(bodies, body->slot)->mass.rim_radius;
}

// A uniform disc's moment of inertia is m r^2 / 2.
static inline float body_inverse_inertia(const bodies *bodies, const body *body)
{
    return 2 * body->inverse_mass / square(body_rim_radius(bodies, body));
}

// Returns null if the body is not a walker.
static inline walker *bodies_walker(const bodies *bodies, uint32_t slot)
{
    return TABLE_FIND(bodies->components.walkers, slot);
}

static inline bool has_forces_or_damping(const cold_data *cold)
{
    return cold->damping != 0 || cold->spin_damping != 0 || cold->gravity_scale != 1 || cold->force.x != 0 ||
           cold->force.y != 0 || cold->torque != 0;
}

// Returns true if a body has wholly left the world by an open edge, or has risen out of its sky.
static inline bool is_out_of_bounds(const terrain *terrain, const body *body)
{
    _Static_assert((int)SILT_SKY_HEIGHT < GRID_OUTSIDE, "the grid covers the sky");
    if (!terrain->leaky)
        return false;
    box world = terrain->bounds;
    world.y0 -= terrain->has_sky ? SILT_SKY_HEIGHT : 0;
    const float reach = min_f(body->radius, GRID_OUTSIDE - 1); // a large shape must not leave the grid
    return box_is_empty(box_intersect(world, box_around(body->at, reach))) ||
           (terrain->has_sky && position_pixel(body->at).y < world.y0);
}

// Frees the storage, but not the stepper.
void sl_bodies_free_store(bodies *bodies);

// Makes room for `count` more bodies in a set. Creating, redefining and transferring a body each use one. The
// awake set always keeps room for every sleeper, so waking cannot fail.
bool sl_bodies_reserve(bodies *bodies, set_name set, uint32_t count);
bool sl_bodies_reserve_slots(bodies *bodies, uint32_t count);

// Adds a body to a set that has room for it, and records its place in its slot.
void sl_bodies_add_to_set(bodies *bodies, set_name set, const body *body);
void sl_bodies_remove_from_set(bodies *bodies, uint32_t slot);

// Lists the bodies of one set that are near a sensor, so that their overlaps are found again.
void sl_bodies_mark_visitors(bodies *bodies, set_name set, const body *sensor);

// Call this before a body leaves its set. If it is a resting sensor, its visitors may be about to lose it.
void sl_bodies_before_removal(bodies *bodies, uint32_t slot);

// Lists the slots of the awake bodies that have a record in a table, in no particular order. It goes through
// the table or through those bodies, whichever is shorter. Returns false if memory runs out.
bool sl_bodies_list_awake(const bodies *bodies, slot_table table, index_array *slots);

// Moves a body and its cached contacts to another set, which must have room for both.
void sl_bodies_transfer(bodies *bodies, uint32_t slot, set_name to);

// Sorts a whole set, into an order that depends only on its bodies.
void sl_bodies_sort(bodies *bodies, set_name set);

// Brings a set's new bodies into its grid, at a cost that follows their number. The order then depends on the
// set's history.
void sl_bodies_sort_tail(bodies *bodies, set_name set);

// Sorts the sets whose unsorted tails have grown long enough to slow queries down.
void sl_bodies_sort_if_stale(bodies *bodies);

// Sorts every set that has an unsorted tail. This pays off before a batch of queries.
void sl_bodies_sort_all(bodies *bodies);
