// The particles layer of the picture.
#pragma once

#include "render/particle_bins.h"

// Blobs are summed in a patch, which is too large for a job's stack. So a job borrows one from this pool.
typedef struct patch_pool {
    struct patch *patches;
    uint32_t count;
} patch_pool;

// `count` is the most jobs that can run at once. Returns false if memory runs out. A zeroed pool may be
// freed.
bool sl_patch_pool_init(patch_pool *pool, heap *heap, uint32_t count);
void sl_patch_pool_free(patch_pool *pool, heap *heap);

// The pool may be empty if the bins are.
void sl_draw_particles(const strip *strip, const particle_bins *bins, const patch_pool *patches,
                       uint32_t strip_index);
