// Versions of the slots, for checkpoints.
#pragma once

#include "base/trie.h"
#include "bodies/store/records.h"

// The slots at one moment. It shares the resting ones with other versions.
typedef struct bodies_version {
    trie_node *resting;
    ARRAY(slot_record) moving;
    ARRAY(cached_contact) contact_cache; // of `moving`, in order
    byte_array components;               // of `moving`, packed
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
