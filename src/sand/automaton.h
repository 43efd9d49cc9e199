// The working state of the cellular step.
//
// Only awake tiles cost time. Each, and the eight around it, is *open*: it has a page of its own, and planes
// of bits with which the step decides for 64 pixels at once. Only pixels that move are then touched.
//
// Pixels fall bottom-up through whole stacks of awake tiles, so a slab stays in one piece. Everything else
// reaches sideways, and runs on a checkerboard of tile pairs in four passes. A pair is two tiles wide so that
// no two workers write to the same word of a tile between them.
#pragma once

#include "base/lanes.h"
#include "base/sort.h"
#include "sand/behavior.h"
#include "sand/sand.h"
#include "terrain/write.h"

typedef struct sand_row {
    alignas(CACHE_LINE) uint64_t planes[PLANE_COUNT];
} sand_row;

typedef struct sand_tile {
    sand_row rows[TILE];
    uint64_t cover[TILE];         // under a body or beyond the walls: nothing may enter
    uint64_t wet[TILE];           // in particle liquid: no liquid may enter
    uint64_t moved[TILE];         // may not move again in this step
    uint64_t written[TILE];       // in this step
    struct sand_tile *near[3][3]; // by row and column, with itself in the middle; only while awake
    cell blast;                   // where one of its pixels set off an explosive in this step
    bool aged;
    // The rest is one cache line, for the serial parts of the step.
    alignas(CACHE_LINE) subcell *cells;
    tile *tile;
    uint64_t opened; // the last opening that it was part of
    tile_change change;
    float blast_radius; // 0 if there was no blast
    bool awake;
    bool lively; // it had a pixel in PLANE_LIVELY as the step began

    bool filled;   // it has a pixel that is not air, as the step ends
    bool restless; // something could have happened, had chance allowed
} sand_tile;

typedef ARRAY(sand_tile *) sand_tiles;

// Two tiles side by side, of which one may be null.
typedef struct tile_pair {
    sand_tile *tiles[2];
} tile_pair;

typedef ARRAY(tile_pair) tile_pairs;

enum {
    CHECKER_PASSES = 4
};

typedef struct automaton {
    sand *sand;
    step_rules rules;
    bool falls;          // gravity points down
    bool on_beat;        // pixels move in this step
    uint64_t beat;       // counts such steps
    uint32_t speed_gain; // what a falling pixel's state gains in this step
    uint64_t opening;    // counts the times that tiles were opened
    sand_tiles awake;    // in order of x, then y
    sand_tiles open;
    sand_tiles stacks; // the lowest of each upright run of awake tiles
    sand_tiles spare;
    tile_pairs pairs[CHECKER_PASSES]; // by colour
    const tile_pairs *running;
    ARRAY(sort_entry) order, scratch;
    ARRAY(tile *) woken;
    struct leveler *leveler;
    behaviors behaviors;
} automaton;

// Takes the terrain's awake list and opens those tiles. False means no memory, and the list is as it was.
bool sl_open_tiles(automaton *automaton);
// Lets go of the tiles that the last opening did not include.
void sl_close_tiles(automaton *automaton);

DECLARE_KERNEL(sl_load_tile);    // blocks index `open`
DECLARE_KERNEL(sl_react_pair);   // `running`
DECLARE_KERNEL(sl_fall_stack);   // `stacks`
DECLARE_KERNEL(sl_flow_pair);    // `running`
DECLARE_KERNEL(sl_publish_tile); // `open`

// Levels the bodies of liquid in the stirred tiles, and sets the time of the next levelling.
void sl_level_liquids(automaton *automaton);
void sl_leveler_free(struct leveler *leveler, heap *heap);

// Coordinates below are relative to an awake tile, and may reach into its neighbours.

// One pixel's place.
typedef struct spot {
    sand_tile *tile;
    int32_t x, y;
} spot;

static inline spot spot_near(const sand_tile *tile, int32_t x, int32_t y)
{
    return (spot){tile->near[(y + TILE) >> TILE_SHIFT][(x + TILE) >> TILE_SHIFT], x & (TILE - 1),
                  y & (TILE - 1)};
}

static inline bool spot_in(spot at, plane plane)
{
    return at.tile->rows[at.y].planes[plane] >> at.x & 1;
}

static inline uint32_t spot_material(spot at)
{
    return material_in(at.tile->cells, at.x, at.y);
}

static inline uint32_t *spot_packed_color(spot at)
{
    return packed_color_in(at.tile->cells, at.x, at.y);
}

static inline uint64_t spot_random(const automaton *automaton, spot at, uint64_t purpose)
{
    return random_at(automaton->rules.key + purpose * UINT64_C(0x9e3779b97f4a7c15),
                     at.tile->tile->at.x * TILE + at.x, at.tile->tile->at.y * TILE + at.y);
}

// Keeps the choices that one pixel makes in one step independent.
enum {
    FOR_SINKING,
    FOR_FLOWING,
    FOR_BURSTING,
    FOR_SCANNING,
    FOR_WAFTING,
    FOR_REACTING
};

// Powders and liquids.
static inline uint64_t row_fallers(const sand_row *row)
{
    return row->planes[PLANE_LOOSE] & ~row->planes[PLANE_GAS];
}

// Where a powder or a liquid may go without displacing anything but gas.
static inline uint64_t row_open(const sand_tile *tile, int32_t y)
{
    const sand_row *row = &tile->rows[y];
    return (~row->planes[PLANE_FILLED] | row->planes[PLANE_GAS]) & ~tile->cover[y];
}

// Eight materials from a row.
static inline uint64_t material_word(subcell *cells, int32_t x, int32_t y)
{
    uint64_t word;
    memcpy(&word, &subcell_at(cells, x, y)->material[subcell_offset(0, y)], sizeof word);
    return word;
}

static inline void mark_moved(sand_tile *tile, int32_t y, uint64_t pixels)
{
    tile->moved[y] |= pixels;
    tile->written[y] |= pixels;
}

static inline void swap_spots(spot a, spot b)
{
    const pixel first = pixel_in(a.tile->cells, a.x, a.y);
    store_pixel(a.tile->cells, a.x, a.y, pixel_in(b.tile->cells, b.x, b.y));
    store_pixel(b.tile->cells, b.x, b.y, first);
    // The two may share a row, so each is changed by its own read and write.
    sand_row *row_a = &a.tile->rows[a.y], *row_b = &b.tile->rows[b.y];
    uint64_t differs[PLANE_COUNT];
    for (int plane = 0; plane < PLANE_COUNT; plane++)
        differs[plane] = (row_a->planes[plane] >> a.x ^ row_b->planes[plane] >> b.x) & 1;
    for (int plane = 0; plane < PLANE_COUNT; plane++)
        row_a->planes[plane] ^= differs[plane] << a.x;
    for (int plane = 0; plane < PLANE_COUNT; plane++)
        row_b->planes[plane] ^= differs[plane] << b.x;
    mark_moved(a.tile, a.y, bit(a.x));
    mark_moved(b.tile, b.y, bit(b.x));
}

// Sets a powder or a liquid falling, at the least speed.
static inline void start_falling(spot at)
{
    *spot_packed_color(at) = packed_with_state(*spot_packed_color(at), 1);
    at.tile->rows[at.y].planes[PLANE_FALLING] |= bit(at.x);
}

// Takes the next pixel of a row, from the end that this row starts at. A fixed direction would make things
// drift.
static inline int32_t take_next(uint64_t *pixels, bool from_right)
{
    const int32_t x = from_right ? highest_bit(*pixels) : lowest_bit(*pixels);
    *pixels ^= bit(x);
    return x;
}

// Runs `visit` on a pair's tiles, in an order that varies for the same reason.
static inline void visit_pair(const automaton *automaton, uint32_t block,
                              void (*visit)(const struct automaton *, sand_tile *))
{
    const tile_pair *pair = &automaton->running->at[block];
    for (uint64_t i = 0; i < 2; i++) {
        sand_tile *tile = pair->tiles[(i ^ automaton->rules.key) & 1];
        if (tile)
            visit(automaton, tile);
    }
}
