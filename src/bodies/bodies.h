// All of a world's bodies, and what can be done to them between steps.
//
// A body has a slot for life, which its id names, and a place in one of the sets, which changes with every
// sort. Sleeping and static bodies are in sets of their own, so they cost a step nothing unless something
// comes near.
#pragma once

#include "base/rules.h"
#include "bodies/ledger.h"
#include "bodies/parts.h"
#include "bodies/set.h"
#include "terrain/terrain.h"

#include <silt/event.h>

typedef enum set_name {
    SET_AWAKE,
    SET_ASLEEP,
    SET_STATIC,
    SET_FLYING, // projectiles, which nothing looks for: they have no grid, and their order affects no result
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
typedef struct traits {
    uint64_t user_data;
    silt_body shooter; // may be stale
    float lifetime;    // seconds left; 0 is for ever
    uint32_t joints;   // how many joint ends are on it
    vec force;
    float torque;
    float density, friction, damping, spin_damping, gravity_scale;
    uint32_t type, color;
    uint32_t generation;
    uint32_t next; // in the ring of a sleeping island, or in the list of free slots
} traits;

typedef ARRAY(silt_event) event_array;

typedef struct bodies {
    heap *heap;
    jobs *jobs;
    const terrain *terrain;
    body_set sets[SET_COUNT];
    ARRAY(body_place) places; // by slot, like the next two
    ARRAY(surface) surfaces;
    ARRAY(traits) traits;
    uint32_t free_slot;
    uint32_t count;
    parts parts;
    ledger ledger;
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
    return (uint64_t)bodies->traits.at[slot].generation << 32 | slot;
}

// NO_SLOT if the id names no body.
static inline uint32_t bodies_slot(const bodies *bodies, silt_body id)
{
    const uint32_t slot = (uint32_t)id;
    const bool lives = slot < bodies->places.count && bodies->places.at[slot] != NO_PLACE;
    return lives && bodies_id(bodies, slot) == id ? slot : NO_SLOT;
}

// To be called when a slot changes sets, or anything changes in one whose body is not moving.
static inline void bodies_touch(bodies *bodies, uint32_t slot)
{
    ledger_touch(&bodies->ledger, slot);
}

static inline set_name set_for_type(uint32_t type)
{
    return type == SILT_BODY_STATIC ? SET_STATIC : SET_AWAKE;
}

// Makes room for `count` more records in a set. Creating, redefining and moving a
// body each take one. Room for every sleeper to wake is always kept, so waking cannot fail.
bool sl_bodies_reserve(bodies *bodies, set_name set, uint32_t count);
bool sl_bodies_reserve_slots(bodies *bodies, uint32_t count);

// These take valid arguments, and cannot fail once there is room.
uint32_t sl_bodies_create(bodies *bodies, const silt_body_def *def);
void sl_bodies_redefine(bodies *bodies, uint32_t slot, const silt_body_def *def);
void sl_bodies_destroy(bodies *bodies, uint32_t slot);
silt_body_def sl_bodies_describe(const bodies *bodies, uint32_t slot);

// Moves a body's record, and the impulses that it remembers, to another set that has room for both.
void sl_bodies_transfer(bodies *bodies, uint32_t slot, set_name to);

void sl_bodies_sort(bodies *bodies, set_name set);

// Sorts the sets whose unsorted tails have grown long enough to slow queries down.
void sl_bodies_tidy(bodies *bodies);

// As sl_set_visit, over every set.
bool sl_bodies_visit(const bodies *bodies, box pixels, body_visitor *visit, void *context);

// Wakes a body's island if it sleeps, and restarts its wait for sleep.
void sl_bodies_wake(bodies *bodies, uint32_t slot);
void sl_bodies_wake_near(bodies *bodies, box pixels);

// A step that lacks memory leaves the bodies where they are.
void sl_bodies_step(bodies *bodies, const step_rules *rules);

// Visits the bodies that moved among loose pixels in the last step, or are about to, in a fixed order.
void sl_bodies_visit_stirrers(const bodies *bodies, body_visitor *visit, void *context);
