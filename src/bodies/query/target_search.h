// Finding the nearest visible target for each seeker.
#pragma once

#include "bodies/query/target_index.h"

typedef struct seeker {
    silt_point position;
    uint32_t self, target; // slots, or NO_SLOT
    float range, damage;
    uint32_t settled; // true if it found its target with an earlier mask
} seeker;

typedef struct target_query {
    const bodies *bodies;
    uint32_t occluder_masks; // the terrain masks that hide a target
    bool spreads_fire;       // seekers avoid targets that earlier seekers will already kill
    target_index target_index;
    ARRAY(seeker) seekers;
    slot_list nearby;     // the bodies within range of the seekers, if those are few
    ARRAY(float) healths; // by slot; used only if `spreads_fire` is set
    index_array mortal;   // the slots whose health is not infinite
} target_query;

enum {
    SEEKERS_PER_BLOCK = 128 // enough to be worth a dispatch
};

// Chooses targets for one block of seekers, without regard to the damage that others will deal. The context
// is the target_query.
DECLARE_KERNEL(sl_seek_targets);

// Runs as one block. The seekers claim their targets in order, and a seeker whose target has no health left
// chooses again.
DECLARE_KERNEL(sl_spread_fire);
