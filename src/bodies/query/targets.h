// Choosing targets for many seekers.
//
// The bodies' own grid would have a seeker wade through its friends to reach an enemy, and its columns are
// too narrow for a long range. So for each mask the candidates alone are copied into a roster: upright slabs
// with equal numbers of them, each sorted by y. A crowd gets narrow slabs and an empty plain wide ones, so a
// search costs about the same everywhere.
#pragma once

#include "bodies/store/bodies.h"

#include <silt/query.h>

// Coordinates are in grid units.
typedef struct slab {
    span members;
    int32_t left, right; // no member of this or a later slab is further left, nor of an earlier further right
} slab;

typedef struct target_index {
    ARRAY(slab) slabs;
    ARRAY(int32_t) x, y; // these three can be read a whole vector past their ends
    index_array slots;
    index_array homes; // by slot: the slab

    ARRAY(sort_entry) entries, scratch;
    ARRAY(cell) points; // by slot
} target_index;

typedef struct seeker {
    silt_point position;
    uint32_t self, target; // slots, or NO_SLOT
    float range, damage;
    uint32_t settled; // it found its target by an earlier mask
} seeker;

typedef struct target_query {
    const bodies *bodies;
    uint32_t occluder_masks; // the terrain masks that hide a target
    bool spreads_fire;
    target_index target_index;
    ARRAY(seeker) seekers;
    ARRAY(float) healths; // by slot, if it spreads
} target_query;

enum {
    SEEKERS_PER_BLOCK = 128
};

// Gives each seeker its target, by the masks in turn. False means no memory.
bool sl_target_query_run(target_query *target_query, const uint32_t masks[SILT_MAX_PRIORITIES]);
void sl_target_query_free(target_query *target_query, heap *heap);

// Blocks of seekers choose at once, as if no target were doomed.
DECLARE_KERNEL(sl_seek_targets);
// One block: the seekers claim their choices in order, and those who come too late choose again.
DECLARE_KERNEL(sl_spread_fire);
