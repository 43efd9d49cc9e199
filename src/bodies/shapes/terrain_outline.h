// The outline of the solid terrain around a shape.
#pragma once

#include "base/cell_map.h"
#include "bodies/shapes/collider.h"

// The outline within one square of the terrain.
typedef struct outline_patch {
    uint64_t key;          // a hash of the pixels that it was traced from
    uint64_t checked;      // the round in which the key was last compared with them
    uint32_t first, count; // its edges, measured from the square's corner
} outline_patch;

// The patches that one band has traced. A patch depends on its pixels alone, so no result depends on what is
// in here. It starts as zeros.
typedef struct outline_cache {
    cell_map squares;
    ARRAY(outline_patch) patches; // by the number of their square
    edge_array edges;
    uint64_t round;
    uint32_t used; // patches and edges, in this round
    tracer tracer;
    edge_array gathered;
    ARRAY(edge_block) blocks;
} outline_cache;

// Call this whenever the terrain may have changed.
void sl_outline_cache_begin_round(outline_cache *cache);

// Makes a collider of the terrain in a box, whose frame starts at `origin`. It is valid until the next call.
// False means no memory.
bool sl_terrain_collider(outline_cache *cache, const terrain *terrain, box pixels, position origin,
                         collider *made);

// Returns the solid pixel under a point of the terrain's outline. `inward` is a unit vector.
cell sl_touched_pixel(const terrain *terrain, position at, vec inward);

void sl_outline_cache_free(outline_cache *cache, heap *heap);
