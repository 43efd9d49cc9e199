// All of a world's bodies, and what can be done to them between steps.
//
// A body has a slot for life, which its id names, and a place in one of the sets, which changes with every
// sort. Sleeping and static bodies are in sets of their own, so they cost a step nothing unless something
// comes near.
#pragma once

#include "base/rules.h"
#include "bodies/store/components.h"
#include "bodies/store/dirty_list.h"
#include "bodies/store/set.h"
#include "terrain/terrain.h"

#include <silt/event.h>

typedef enum set_name {
    SET_AWAKE,
    SET_ASLEEP,
    SET_STATIC,
    SET_PROJECTILES, // projectiles, which nothing looks for: they have no grid, and their order affects no
                     // result
    SET_COUNT
} set_name;

#define NO_SLOT UINT32_MAX
#define NO_PLACE UINT32_MAX

// What a contact needs to know of a body.
typedef struct surface {
    float friction_root; // so that a geometric mean is one product
    float restitution, rolling_resistance;
    uint32_t mask;
} surface;

// What a step seldom needs.
typedef struct cold_data {
    uint64_t user_data;
    silt_body shooter; // may be stale
    float lifetime;    // seconds left; 0 is for ever
    uint32_t joints;   // one more than the index of its first joint, or 0
    vec force;
    float torque;
    float density, friction, damping, spin_damping, gravity_scale;
    uint32_t type, color;
    uint32_t generation;
    uint32_t next; // in the ring of a sleeping island, or in the list of free slots
} cold_data;

typedef ARRAY(silt_event) event_array;

typedef struct bodies {
    heap *heap;
    jobs *jobs;
    const terrain *terrain;
    body_set sets[SET_COUNT];
    ARRAY(body_place) places; // by slot, like the next two
    ARRAY(surface) surfaces;
    ARRAY(cold_data) cold;
    uint32_t free_slot;
    uint32_t count;
    components components;
    dirty_list dirty;
    event_array events;      // of the last step; not state
    struct stepper *stepper; // the working memory of a step
} bodies;

// The struct must be zeroed. It can be freed after a failure.
silt_status sl_bodies_init(bodies *bodies, jobs *jobs, const terrain *terrain);
void sl_bodies_free(bodies *bodies);

static inline set_name bodies_set_of(const bodies *bodies, uint32_t slot)
{
    return (set_name)(bodies->places.at[slot] >> PLACE_SET_SHIFT);
}

static inline uint32_t bodies_index_of(const bodies *bodies, uint32_t slot)
{
    return bodies->places.at[slot] & ((1U << PLACE_SET_SHIFT) - 1);
}

static inline body *bodies_at(const bodies *bodies, uint32_t slot)
{
    return &bodies->sets[bodies_set_of(bodies, slot)].bodies.at[bodies_index_of(bodies, slot)];
}

static inline silt_body bodies_id(const bodies *bodies, uint32_t slot)
{
    return (uint64_t)bodies->cold.at[slot].generation << 32 | slot;
}

// NO_SLOT if the id names no body.
static inline uint32_t bodies_slot(const bodies *bodies, silt_body id)
{
    const uint32_t slot = (uint32_t)id;
    const bool lives = slot < bodies->places.count && bodies->places.at[slot] != NO_PLACE;
    return lives && bodies_id(bodies, slot) == id ? slot : NO_SLOT;
}

// To be called when a slot changes sets, or anything changes in one whose body is not moving.
static inline void bodies_mark_dirty(bodies *bodies, uint32_t slot)
{
    dirty_list_mark(&bodies->dirty, slot);
}

static inline set_name set_for_type(uint32_t type)
{
    return type == SILT_BODY_STATIC ? SET_STATIC : type == SILT_BODY_PROJECTILE ? SET_PROJECTILES : SET_AWAKE;
}

static inline bool bodies_collide(const bodies *bodies, const body *a, const body *b)
{
    return a->category & bodies->surfaces.at[b->slot].mask && b->category & bodies->surfaces.at[a->slot].mask;
}

// Null if the body is no walker.
static inline walker *bodies_walker(const bodies *bodies, uint32_t slot)
{
    return TABLE_FIND(bodies->components.walkers, slot);
}

// Makes room for `count` more records in a set. Creating, redefining and moving a
// body each take one. Room for every sleeper to wake is always kept, so waking cannot fail.
bool sl_bodies_reserve(bodies *bodies, set_name set, uint32_t count);
bool sl_bodies_reserve_slots(bodies *bodies, uint32_t count);

// The room that some bodies need, to be created or redefined.
typedef struct body_needs {
    uint32_t records[SET_COUNT];
    uint32_t walkers, detectors;
} body_needs;

static inline void needs_add(body_needs *needs, const silt_body_def *def)
{
    needs->records[set_for_type(def->type)]++;
    needs->walkers += def->type == SILT_BODY_WALKER;
    needs->detectors += def->sensor || def->reports & SILT_REPORT_LIQUID;
}

bool sl_bodies_make_room(bodies *bodies, const body_needs *needs);

// These take valid arguments, and cannot fail once there is room.
uint32_t sl_bodies_create(bodies *bodies, const silt_body_def *def);
void sl_bodies_redefine(bodies *bodies, uint32_t slot, const silt_body_def *def);
void sl_bodies_destroy(bodies *bodies, uint32_t slot);
silt_body_def sl_bodies_describe(const bodies *bodies, uint32_t slot);

// Moves a body's record, and the impulses that it remembers, to another set that has room for both.
void sl_bodies_transfer(bodies *bodies, uint32_t slot, set_name to);

void sl_bodies_sort(bodies *bodies, set_name set);

// Sorts the sets whose unsorted tails have grown long enough to slow queries down.
void sl_bodies_sort_if_stale(bodies *bodies);

// Sorts every set that has such a tail at all, for a batch of queries.
void sl_bodies_sort_all(bodies *bodies);

// As sl_set_visit, over every set. Projectiles are found only by trying them all.
bool sl_bodies_visit_except(const bodies *bodies, uint32_t skipped, box pixels, body_visitor *visit,
                            void *context);

// The same for the bodies that take up room.
bool sl_bodies_visit(const bodies *bodies, box pixels, body_visitor *visit, void *context);

// Wakes a body's island if it sleeps, and restarts its wait for sleep.
void sl_bodies_wake(bodies *bodies, uint32_t slot);
void sl_bodies_wake_near(bodies *bodies, box pixels);

// A step that lacks memory leaves the bodies where they are.
void sl_bodies_step(bodies *bodies, const step_rules *rules);

// Visits the bodies that moved among loose pixels in the last step, or are about to, in a fixed order.
void sl_bodies_visit_coupled(const bodies *bodies, body_visitor *visit, void *context);

// For how many steps a body must be still before it may sleep.
uint8_t sl_steps_to_sleep(float step_seconds);

// The left edge of one of the last step's bands. False if there were not so many.
bool sl_bodies_band(const bodies *bodies, uint32_t index, int32_t *left);

// Parts

// Brings the parts into line with a body whose flags have changed. A body that is removed has BODY_REMOVED
// alone.
void sl_components_follow_flags(bodies *bodies, uint32_t slot, uint32_t before, uint32_t flags);

// For parts that come from a file, once their bodies are in place.
bool sl_components_are_valid(const bodies *bodies);

// Gives the joint's index, or NO_SLOT if there is no memory. A definition's generation and links are ignored.
uint32_t sl_joint_create(bodies *bodies, const joint *definition);
void sl_joint_redefine(bodies *bodies, uint32_t index, const joint *definition);
void sl_joint_destroy(bodies *bodies, uint32_t index);
void sl_joint_wake(bodies *bodies, const joint *joint);

// Replaces a body's route. One of no points removes it, and cannot fail. False means no memory. With
// `points` null, the caller fills them in.
bool sl_route_set(bodies *bodies, route wanted, const silt_point *points);

// Events

// An event at the centre of `subject`. `other` may be null.
silt_event sl_bodies_event(const bodies *bodies, uint32_t kind, const body *subject, const body *other);

// Puts the step's events in their final order.
void sl_bodies_sort_events(bodies *bodies);
