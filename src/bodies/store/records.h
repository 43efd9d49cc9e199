// Bodies as plain records, slot by slot: for hashes, checkpoints and snapshots.
//
// Moving bodies change in every step, so they are read whole each time. The other slots, of sleeping and
// static bodies or free, are read only when bodies_mark_dirty has listed them.
#pragma once

#include "base/trie.h"
#include "bodies/store/bodies.h"

#define SET_NONE SET_COUNT // of a free slot

// All that a slot holds, but for its body's impulse memories. A free slot's body is zero but for `slot`.
typedef struct slot_record {
    body body;
    cold_data cold;
    surface surface;
    uint32_t set;
} slot_record;

// Fills `record`, and gives the memories.
const cached_contact *sl_bodies_record(const bodies *bodies, uint32_t slot, slot_record *record);

// What is about to be placed.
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

// Takes the memory for the next two.
bool sl_bodies_expect(bodies *bodies, const arrivals *arrivals);

// Slots that go must hold no body. Those that come must then be filled.
void sl_bodies_set_slot_count(bodies *bodies, uint32_t count);

// Fills a slot that holds no body.
void sl_bodies_place(bodies *bodies, const slot_record *record, const cached_contact *contact_cache);

// Fills an empty store with a file's slots. `contacts` are those of each slot in turn. False means no memory.
bool sl_bodies_place_all(bodies *bodies, const slot_record *records, uint32_t count,
                         const cached_contact *contacts);

// Covers the slots, and not the parts.
uint64_t sl_bodies_hash(bodies *bodies);

// The slots at one moment. It shares the resting ones with other versions.
typedef struct bodies_version {
    trie_node *resting;
    ARRAY(slot_record) moving;
    ARRAY(cached_contact) contact_cache; // of `moving`, in order
    uint32_t slots;
} bodies_version;

// `version` must be zeroed. False means no memory. It must be released either way.
bool sl_bodies_capture_version(bodies *bodies, bodies_version *version);
void sl_bodies_release_version(bodies *bodies, bodies_version *version);

// Takes the memory for sl_bodies_revert, which then cannot fail.
bool sl_bodies_prepare_revert(bodies *bodies, const bodies_version *version);
void sl_bodies_revert(bodies *bodies, const bodies_version *version);

// Lets go of the last version, until the next is taken.
void sl_bodies_stop_versioning(bodies *bodies);
