// Bodies as plain records, slot by slot: for hashes, checkpoints and snapshots.
//
// Moving bodies change in every step, so they are read whole each time. The other slots, of sleeping and
// static bodies or free, are read only when bodies_mark_dirty has listed them.
#pragma once

#include "bodies/store/bodies.h"

#define SET_NONE SET_COUNT // the set of a free slot

// The sets whose bodies change in every step.
extern const set_name sl_moving_sets[2];

static inline set_name slot_set(const bodies *bodies, uint32_t slot)
{
    const bool lives = slot < bodies->places.count && bodies->places.at[slot] != NO_PLACE;
    return lives ? bodies_set_of(bodies, slot) : SET_NONE;
}

static inline bool slot_is_resting(const bodies *bodies, uint32_t slot)
{
    const set_name set = slot_set(bodies, slot);
    return slot < bodies->places.count && set != SET_AWAKE && set != SET_PROJECTILES;
}

// All that a slot holds except its cached contacts. A free slot's body is zero except for `slot`.
typedef struct slot_record {
    body body;
    cold_data cold;
    surface surface;
    uint32_t set;
} slot_record;

// Fills `record`, and returns the body's cached contacts.
const cached_contact *sl_bodies_record(const bodies *bodies, uint32_t slot, slot_record *record);

// Counts of the records that are about to be placed.
typedef struct arrivals {
    uint32_t slots; // in all, afterwards
    uint32_t bodies[SET_COUNT], contact_cache[SET_COUNT];
} arrivals;

static inline void arrivals_add(arrivals *arrivals, const slot_record *record)
{
    if (record->set == SET_NONE)
        return;
    arrivals->bodies[record->set]++;
    arrivals->contact_cache[record->set] += record->body.cached_count;
}

// Reserves the memory for the next two functions, which then cannot fail.
bool sl_bodies_expect(bodies *bodies, const arrivals *arrivals);

// Slots that are removed must hold no body. Slots that are added must then be filled.
void sl_bodies_set_slot_count(bodies *bodies, uint32_t count);

// Fills a slot that holds no body.
void sl_bodies_place(bodies *bodies, const slot_record *record, const cached_contact *contact_cache);

// Fills an empty store with a file's slots. `contacts` are those of each slot in turn. False means no memory.
bool sl_bodies_place_all(bodies *bodies, const slot_record *records, uint32_t count,
                         const cached_contact *contacts);

// Removes a slot's body, if it has one, and its components other than joints. It does nothing else.
void sl_bodies_vacate(bodies *bodies, uint32_t slot);
