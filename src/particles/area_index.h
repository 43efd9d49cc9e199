// An index for finding the particles in a box without testing all of them.
//
// Particles that are neighbours in the arrays are mostly neighbours in space: a step sorts them by block, and
// edits add them row by row. So the index is a bounding volume hierarchy over runs of consecutive particles,
// and it never reorders them. The first search that needs it builds it, so it costs a step nothing.
#pragma once

#include "base/array.h"
#include "base/maths.h"
#include "jobs/jobs.h"
#include "particles/motion.h"

#include <stdatomic.h>

enum {
    AREA_LEAF_SHIFT = 6,   // a leaf bounds 64 particles: about one block of the pressure grid
    AREA_BRANCH_SHIFT = 3, // every other node bounds eight nodes
    AREA_LEVELS = 6        // a few nodes of the top level hold SILT_MAX_PARTICLES
};

// Queries that only read a world may run side by side. One of them extends the index, and meanwhile the
// others use the part that is finished. A node is written once, when all of its particles exist.
typedef struct area_index {
    ARRAY(box) levels[AREA_LEVELS]; // their counts are not used
    _Atomic uint32_t indexed;       // the particles before this one are in the index
    atomic_bool extending;
} area_index;

// Makes room to index `count` particles. Those for which there is no room are still found, one by one.
bool sl_area_index_reserve(area_index *index, heap *heap, size_t count);
void sl_area_index_free(area_index *index, heap *heap);

// Adds the particles that are new since the last call, and returns how many are in the index.
uint32_t sl_area_index_extend(area_index *index, const particle_motion *motions, uint32_t count);

// Returns the next run of particles, from `first` on, that may lie in a box. It is empty if there is none.
// `first` is 0 or the end of the last run, and `indexed` is what sl_area_index_extend returned.
span sl_area_index_next(const area_index *index, uint32_t count, uint32_t indexed, box pixels,
                        uint32_t first);

// Call this after moving or reordering particles. Adding them and taking their pixels need no call.
static inline void area_index_clear(area_index *index)
{
    atomic_store_explicit(&index->indexed, 0, memory_order_relaxed);
}
