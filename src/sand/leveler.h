// Levelling: what pressure would do, for liquid that is only pixels.
//
// Every few steps, each body of resting liquid that was stirred is traced, a row of 64 pixels at a time,
// through sleeping tiles too. Some pixels then move from its highest surface to the lowest free places that
// it touches. Lighter liquid on top counts by its weight. Each move lowers the liquid's energy, so levelling
// ends.
//
// That trickle finds a level but cannot empty a lake. So wherever a row of the body ends in the open, well
// under the surface, it also gushes: it grows outward at a speed that follows its depth, fed from the top.
// Each side of a pool is then driven by its own depth, and neither gains on the other.
#pragma once

#include "sand/automaton.h"

enum {
    HEAD_ONE = 16 // a pixel of height, in the fixed point of heads
};

typedef struct visit {
    tile *tile;
    bool has_cover;
    uint64_t traced[TILE], cover[TILE];
} visit;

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
    int32_t length; // px that it gushes
} outlet;

typedef struct leveler {
    automaton *automaton;
    terrain *terrain;
    uint32_t material;
    uint32_t work, period;
    ARRAY(visit) visits;
    ARRAY(seed) seeds;
    ARRAY(cell) neighbours; // other liquid that a traced body touches, and so may press on
    sites sources, targets;
    sites submerged; // the sources under lighter liquid, each with its own y for a head
    ARRAY(outlet) outlets;
    uint32_t gushed; // pixels, in this levelling
    ARRAY(sort_entry) source_order, target_order, scratch;
} leveler;

// Traces the body of liquid at `start`, unless this levelling has done so, and lists its sites and outlets.
void sl_trace_liquid(leveler *leveler, cell start);

// Valid until the next call. Null means no memory.
visit *sl_visit_of(leveler *leveler, tile *tile);

// True if liquid may be put there.
bool sl_is_free(leveler *leveler, cell at);

// The pixels of a row that are of a material and at rest.
uint64_t sl_resting_pixels(const page *page, int32_t y, uint32_t material);

// True of liquid that is falling.
static inline bool is_spray(const terrain *terrain, cell at)
{
    return terrain_has(terrain, MASK_LIQUID, at) &&
           packed_state(terrain_pixel(terrain, at).packed_color) != 0;
}
