// Packing chosen pixels into particles.
//
// The particles of each patch are counted on the pool, a prefix sum gives them their places, and they are
// written on the pool. They are staged beyond the end of the world's particles, so a caller that then fails
// to remove the pixels has nothing to undo.
#pragma once

#include "coupling/coupling.h"

// A square of terrain as large as a tile, with some of its pixels chosen. It need not be aligned to one.
typedef struct patch {
    cell origin;
    int32_t size;          // px: the side of the square that one particle is made from
    uint32_t first, count; // of its particles, among those that are staged
    bool mixed;            // set by packing: its pixels may be of several materials
    uint64_t rows[TILE];
} patch;

typedef ARRAY(patch) patch_array;

typedef struct packing {
    uint32_t material; // of the particles; if it is air, each takes that of its pixels
    uint32_t limit;    // packing stops when the world would have this many particles
    // Workers call this. If it is null, a particle takes the speed at which its pixels were falling.
    vec (*velocity)(const void *context, position at);
    const void *context;

    // The results.
    uint32_t staged;
    bool reached_limit;
} packing;

// Stages particles for the chosen pixels, and leaves the terrain as it is. Patches are taken in order, each
// from the bottom up, and pixels past the limit are dropped from them. False means no memory.
bool sl_stage_particles(const coupling *coupling, packing *packing, patch_array *patches);

// Adds the staged particles to the world. No others may have been added since they were staged.
void sl_add_staged_particles(const coupling *coupling, const packing *packing);
