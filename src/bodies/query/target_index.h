// A spatial index of the bodies that may be chosen as targets.
//
// In the bodies' own grid, a seeker would have to pass over its friends to reach an enemy, and the columns
// are too narrow for a long range. So for each mask, only the matching bodies are copied into an index. It
// consists of vertical slabs that hold equal numbers of bodies, each sorted by y. A crowd gets narrow slabs
// and an empty plain gets wide ones, so a search costs about the same everywhere.
#pragma once

#include "bodies/store/bodies.h"

// Coordinates are in grid units.
typedef struct slab {
    span members;
    int32_t left;  // no member of this or a later slab is further left
    int32_t right; // no member of this or an earlier slab is further right
} slab;

typedef ARRAY(uint64_t) slot_list; // as wide as sl_sort_numbers needs

typedef struct target_index {
    ARRAY(slab) slabs;
    ARRAY(int32_t) x, y; // these and `slots` can be read a whole vector past their ends
    index_array slots;
    index_array slab_of_slot; // the slab that each slot is in

    ARRAY(sort_entry) entries, scratch;
    ARRAY(cell) points; // by slot
} target_index;

// Makes room to index all of the bodies. Returns false if memory runs out.
bool sl_target_index_reserve(target_index *index, const bodies *bodies);
void sl_target_index_free(target_index *index, heap *heap);

// Fills the index with the bodies whose category matches `mask`. Unless `nearby` is null, only the slots in
// it are considered. `healths` is indexed by slot and may be null. Bodies that have no health left are
// omitted.
void sl_target_index_build(target_index *index, const bodies *bodies, const slot_list *nearby, uint32_t mask,
                           const float *healths);

void sl_target_index_remove(const target_index *index, uint32_t slot);
