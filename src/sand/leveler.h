// The working memory of levelling, which stands in for pressure in liquid that is made of pixels.
//
// Every few steps, each body of resting liquid that was disturbed is flood filled, a row of 64 pixels at a
// time, through sleeping tiles too. Some pixels then move from its highest surface to the lowest free places
// that it touches. Lighter liquid on top counts by its weight. Each move lowers the liquid's energy, so
// levelling ends.
//
// Those few moves find a level, but cannot empty a lake. So wherever a row of the body ends in the open, well
// under the surface, it also discharges: it grows outward at a speed that follows its depth, and is fed from
// the top. Each side of a pool is then driven by its own depth, and neither gains on the other.
#pragma once

#include "sand/automaton.h"

enum {
    HEAD_ONE = 16 // a pixel of height, in the fixed point of heads
};

typedef struct traced_tile {
    tile *tile;
    bool has_cover;
    uint64_t traced[TILE], cover[TILE];
} traced_tile;

// Pixels of one row of a tile from which the trace goes on.
typedef struct seed {
    int32_t tile_x, y;
    uint64_t pixels;
} seed;

// A place that liquid can leave or go to.
typedef struct site {
    cell at;
    int32_t top;  // the first pixel over `at` that is not lighter liquid
    int32_t head; // the y at which the surface would stand without the lighter liquid
} site;

typedef ARRAY(site) sites;

// The pixel beyond the end of a row of the body.
typedef struct outlet {
    cell at;
    int32_t side;
    int32_t length; // px that it discharges
} outlet;

typedef struct leveler {
    automaton *automaton;
    terrain *terrain;
    uint32_t material;
    uint32_t work, period;
    ARRAY(traced_tile) traced_tiles;
    ARRAY(seed) seeds;
    ARRAY(cell) neighbours; // other liquid that a traced body touches, and so may press on
    sites sources, targets;
    sites submerged; // the sources under lighter liquid, each with its own y for a head
    ARRAY(outlet) outlets;
    uint32_t discharged; // pixels, in this levelling
    ARRAY(sort_entry) source_order, target_order, scratch;
} leveler;
