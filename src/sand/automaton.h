// The working state of the cellular step.
//
// Only awake tiles cost time. Each, and the eight around it, is *open*: it has planes
// of bits with which the step decides for 64 pixels at once. Only pixels that move are then touched.
// Each pass has a mask of the rows that concern it, and does not read the others. A neighbour that no
// pixel can reach in this step is *sealed*: it counts as covered, and needs no page of its own.
//
// Pixels fall bottom-up through whole stacks of awake tiles, so a slab stays in one piece. Everything else
// reaches sideways, and runs on a checkerboard of tile pairs in four passes. A pair is two tiles wide so that
// no two workers write to the same word of a tile between them.
#pragma once

#include "base/byte_lanes.h"
#include "base/rules.h"
#include "base/sort.h"
#include "sand/behavior.h"
#include "sand/data.h"
#include "sand/lakes/level.h"
#include "terrain/write.h"

enum {
    PLANE_VECTORS = PLANE_COUNT / 4
};

typedef union sand_row {
    alignas(CACHE_LINE) uint64_t planes[PLANE_COUNT];
    u64x4 vectors[PLANE_VECTORS]; // for what is done to all planes alike
} sand_row;

typedef struct sand_tile {
    sand_row rows[TILE];
    barriers barriers; // their cover includes what is beyond the walls
    // These three are all zeros between steps.
    uint64_t moved[TILE];   // may not move again in this step
    uint64_t written[TILE]; // in this step
    // A byte for each row and not a bit, because two workers may write to different rows at once.
    uint8_t row_is_written[TILE];

    // The rows that had such pixels when the step began.
    uint64_t faller_rows, gas_rows, reactive_rows, filled_rows;
    uint64_t resting_rows; // where a powder or a liquid could not fall in this step
    cell blast;            // where one of its pixels set off an explosive in this step
    float blast_radius;    // 0 if there was no blast
    uint32_t explosive;    // the material that went off there
    subcell *cells;
    bool aged;
    bool is_new;    // it has not been loaded yet
    bool is_sealed; // its barriers are all ones

    // The rest is two cache lines, for the serial parts of the step.
    alignas(CACHE_LINE) struct sand_tile
        *neighbors[3][3]; // by row and column, with itself in the middle; only while awake
    tile *tile;
    tile_change change;
    uint32_t opened; // the value of `opening` when it was last opened
    bool awake;
    atomic_bool reachable; // a pixel may enter it or react with it in this step
    bool reactive;         // it had a pixel in PLANE_REACTIVE when the step began
    bool shares_page;      // as the step begins
    bool has_liquid;       // as the step ends
    bool filled;           // it has a pixel that is not air, as the step ends
    bool stays_awake;      // a random event could have happened, so the tile must not sleep
} sand_tile;

// The sand's data for a tile, or null if the tile is not open.
static inline sand_tile *sand_tile_of(const tile *tile)
{
    return tile->attachment;
}

typedef ARRAY(sand_tile *) sand_tiles;

// Fetches what the serial parts of the step read of some tiles. They lie far apart in memory, and may be in
// other cores' caches, so a pass that fetched each in its turn would mostly wait.
static inline void prefetch_tiles(const sand_tiles *tiles)
{
    for (uint32_t i = 0; i < tiles->count; i++) {
        __builtin_prefetch(&tiles->at[i]->opened, 1);
        __builtin_prefetch(tiles->at[i]->neighbors, 1);
    }
}

// Only under a budget must the store know in what order pages were used, which takes a serial pass over them.
static inline bool has_budget(const page_store *store)
{
    return store->budget != SILT_NO_BUDGET;
}

// Two tiles side by side, of which one may be null.
typedef struct tile_pair {
    sand_tile *tiles[2];
} tile_pair;

typedef ARRAY(tile_pair) tile_pairs;

enum {
    CHECKER_PASSES = 4,
    OPEN_TILES_PER_BLOCK = 4 // in loading and publishing
};

// A tile's new page, and the shared one whose contents it has yet to get.
typedef struct page_copy {
    page *to, *from;
} page_copy;

typedef struct automaton {
    sand *sand;
    step_rules rules;
    bool falls;   // gravity points down
    bool is_tick; // this step is a tick, in which pixels move
    float tick_seconds;
    uint64_t tick;       // the number of ticks so far
    uint32_t speed_gain; // what a falling pixel's state gains in this step
    uint32_t opening;    // counts the times that tiles were opened, and wraps around
    sand_tiles awake;    // in order of x, then y
    sand_tiles open;     // in much the same order, so that a worker meets the same tiles in every pass
    sand_tiles attached; // all that have the sand's data, in any order
    sand_tiles stacks;   // the lowest tile of each vertical run of awake tiles
    sand_tiles spare;
    tile_pairs pairs[CHECKER_PASSES]; // for each colour of the checkerboard
    const tile_pairs *running;        // the pairs of the current pass
    ARRAY(sort_entry) order, scratch;
    ARRAY(tile *) woken;
    ARRAY(page_copy) copies; // while pages are being owned
    bool any_reactive;       // of the awake tiles
    leveler leveler;
    behaviors behaviors;
} automaton;
