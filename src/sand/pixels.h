// Reading and moving the pixels of open tiles. Coordinates are relative to an awake tile, and may reach into
// its neighbours.
#pragma once

#include "sand/automaton.h"

enum {
    MAX_FALL = (MAX_STATE + 1) / 2, // px a tick
    // A real avalanche is many grains thick. Here only the top ones move, so on a heap they go that much
    // further, or a pour would stand in a spire.
    MAX_SLIDE_ROWS = 48,                 // rows a tick
    MAX_SLIDE_REACH = MAX_SLIDE_ROWS + 2 // rows under it that a sliding grain looks at
};

// The location of one pixel in an open tile.
typedef struct pixel_ref {
    sand_tile *tile;
    int32_t x, y;
} pixel_ref;

static inline pixel_ref ref_at(const sand_tile *tile, int32_t x, int32_t y)
{
    return (pixel_ref){tile->neighbors[(y + TILE) >> TILE_SHIFT][(x + TILE) >> TILE_SHIFT], x & (TILE - 1),
                       y & (TILE - 1)};
}

static inline bool ref_in_plane(pixel_ref at, plane plane)
{
    return at.tile->rows[at.y].planes[plane] >> at.x & 1;
}

static inline uint32_t ref_material(pixel_ref at)
{
    return material_in(at.tile->cells, at.x, at.y);
}

static inline uint32_t *ref_packed_color(pixel_ref at)
{
    return packed_color_in(at.tile->cells, at.x, at.y);
}

static inline pixel ref_pixel(pixel_ref at)
{
    return pixel_in(at.tile->cells, at.x, at.y);
}

static inline uint64_t ref_random(const automaton *automaton, pixel_ref at, uint64_t purpose)
{
    return random_at(automaton->rules.key + purpose * UINT64_C(0x9e3779b97f4a7c15),
                     at.tile->tile->at.x * TILE + at.x, at.tile->tile->at.y * TILE + at.y);
}

// Each kind of choice has its own random numbers, so that the choices of one pixel are independent.
enum {
    FOR_SINKING,
    FOR_FLOWING,
    FOR_SQUEEZING,
    FOR_SCANNING,
    FOR_GAS,
    FOR_REACTING,
    FOR_DRIFTING,
    FOR_WIND,
    FOR_AGING,
    FOR_CONTACTS,
    FOR_BORDERS
};

// Returns the pixels of a row that gravity acts on, which are powders and liquids.
static inline uint64_t row_fallers(const sand_row *row)
{
    return row->planes[PLANE_LOOSE] & ~row->planes[PLANE_GAS];
}

// Returns the pixels of a row that a powder or a liquid can enter by displacing only air or gas.
static inline uint64_t row_open(const sand_tile *tile, int32_t y)
{
    const sand_row *row = &tile->rows[y];
    return (~row->planes[PLANE_FILLED] | row->planes[PLANE_GAS]) & ~tile->barriers.cover[y];
}

static inline uint64_t row_air(const sand_tile *tile, int32_t y)
{
    return ~tile->rows[y].planes[PLANE_FILLED] & ~tile->barriers.cover[y];
}

// Returns those of some pixels of a row that are light powder.
static inline uint64_t light_powder_among(const automaton *automaton, const sand_tile *tile, int32_t y,
                                          uint64_t pixels)
{
    uint64_t light = 0;
    if (automaton->behaviors.has_light_powder)
        EACH_BIT (x, pixels & row_fallers(&tile->rows[y]) & tile->rows[y].planes[PLANE_REACTIVE])
            light |= (uint64_t)(automaton->behaviors.of[material_in(tile->cells, x, y)].fall_speed > 0) << x;
    return light;
}

// The pixels of one row of a tile. They lie in eight groups of eight, one in each sub-cell.
typedef struct pixel_row {
    uint32_t *colors;
    uint8_t *materials;
} pixel_row;

LANE_FUNCTION pixel_row pixel_row_of(const sand_tile *tile, int32_t y)
{
    subcell *cell = subcell_at(tile->cells, 0, y);
    return (pixel_row){&cell->packed_color[subcell_offset(0, y)], &cell->material[subcell_offset(0, y)]};
}

LANE_FUNCTION uint32_t *color_group(pixel_row row, int32_t group)
{
    return row.colors + (size_t)group * (sizeof(subcell) / sizeof *row.colors);
}

LANE_FUNCTION uint8_t *material_group(pixel_row row, int32_t group)
{
    return row.materials + (size_t)group * sizeof(subcell);
}

// How far each pixel of a row lies from the first, among items of which a sub-cell's size holds `stride`.
#define GROUP_OFFSETS(first)                                                                                 \
    (first), (first) + 1, (first) + 2, (first) + 3, (first) + 4, (first) + 5, (first) + 6, (first) + 7
#define ROW_OFFSETS(stride)                                                                                  \
    GROUP_OFFSETS(0), GROUP_OFFSETS(stride), GROUP_OFFSETS(2 * (stride)), GROUP_OFFSETS(3 * (stride)),       \
        GROUP_OFFSETS(4 * (stride)), GROUP_OFFSETS(5 * (stride)), GROUP_OFFSETS(6 * (stride)),               \
        GROUP_OFFSETS(7 * (stride))

LANE_FUNCTION uint32_t *color_on(pixel_row row, int32_t x)
{
    static const uint16_t OFFSETS[TILE] = {ROW_OFFSETS(sizeof(subcell) / sizeof *row.colors)};
    return row.colors + OFFSETS[x];
}

LANE_FUNCTION uint8_t *material_on(pixel_row row, int32_t x)
{
    static const uint16_t OFFSETS[TILE] = {ROW_OFFSETS(sizeof(subcell))};
    return row.materials + OFFSETS[x];
}

enum {
    GROUPS = TILE / SUBCELL,
    PREFETCH_ROWS = 2 * SUBCELL, // how far ahead of itself a pass fetches pixels
    MIN_DENSE_GROUPS = 5         // with pixels in this many, it is quicker to work on all of a row's groups
};

LANE_FUNCTION bool is_dense(uint64_t pixels)
{
    return count_bits(nonzero_bytes(pixels)) >= MIN_DENSE_GROUPS;
}

// Fetches one 64th of a tile into the cache. A pass that does so for each row, some rows ahead, finds its
// pixels there. The processor cannot predict accesses that lie so far apart.
LANE_FUNCTION void prefetch_part(const sand_tile *tile, int32_t y)
{
    const pixel_ref part = ref_at(tile, 0, y);
    __builtin_prefetch(&part.tile->rows[part.y], 1);
    for (size_t offset = 0; offset < sizeof(subcell); offset += CACHE_LINE)
        __builtin_prefetch((const char *)&part.tile->cells[part.y] + offset, 1);
}

LANE_FUNCTION bytes64 row_materials(pixel_row row)
{
    return gather_bytes(row.materials, sizeof(subcell));
}

// Returns the columns in which two rows have different materials.
LANE_FUNCTION uint64_t materials_differ(pixel_row a, pixel_row b)
{
    return ~matching_bytes(row_materials(a), row_materials(b));
}

LANE_FUNCTION uint64_t group_with(pixel_row row, int32_t group, uint32_t field, uint32_t value)
{
    const i32x8 colors = load8_i(color_group(row, group));
    return (uint64_t)lane_bits(equal_i(colors & (int32_t)field, splat_i((int32_t)value))) << group * SUBCELL;
}

// Returns those of some pixels of a row whose packed colour has `value` in the bits of `field`.
LANE_FUNCTION uint64_t pixels_with(pixel_row row, uint64_t pixels, uint32_t field, uint32_t value)
{
    uint64_t found = 0;
    if (is_dense(pixels)) {
#pragma GCC unroll 8
        for (int32_t group = 0; group < GROUPS; group++)
            found |= group_with(row, group, field, value);
    } else {
        EACH_BIT (group, nonzero_bytes(pixels))
            found |= group_with(row, group, field, value);
    }
    return found & pixels;
}

// Returns the pixels of a row that are next to a pixel of `middle`. `left` and `right` are the same row in
// the tiles on each side.
LANE_FUNCTION uint64_t beside(uint64_t left, uint64_t middle, uint64_t right)
{
    return middle << 1 | left >> (TILE - 1) | middle >> 1 | right << (TILE - 1);
}

LANE_FUNCTION void mark_written(sand_tile *tile, int32_t y, uint64_t pixels)
{
    tile->written[y] |= pixels;
    tile->row_is_written[y] = true;
}

LANE_FUNCTION void mark_moved(sand_tile *tile, int32_t y, uint64_t pixels)
{
    tile->moved[y] |= pixels;
    mark_written(tile, y, pixels);
}

// Returns the rows that have been written so far in this step.
LANE_FUNCTION uint64_t written_rows(const sand_tile *tile)
{
    return ~bytes_equal_to(load_bytes(tile->row_is_written), false);
}

LANE_FUNCTION bool is_windy(const automaton *automaton)
{
    return automaton->rules.wind.x != 0 || automaton->rules.wind.y != 0;
}

// Returns the rows that the wind may have brought pixels to. Unlike all others that have moved, those pixels
// still have their turn.
LANE_FUNCTION uint64_t windswept_rows(const automaton *automaton, const sand_tile *tile)
{
    return is_windy(automaton) ? written_rows(tile) : 0;
}

static inline void swap_pixels(pixel_ref a, pixel_ref b)
{
    const pixel first = pixel_in(a.tile->cells, a.x, a.y);
    store_pixel(a.tile->cells, a.x, a.y, pixel_in(b.tile->cells, b.x, b.y));
    store_pixel(b.tile->cells, b.x, b.y, first);
    // The two may share a row, so each is changed by its own read and write.
    sand_row *row_a = &a.tile->rows[a.y], *row_b = &b.tile->rows[b.y];
    for (int i = 0; i < PLANE_VECTORS; i++) {
        const u64x4 differs = (row_a->vectors[i] >> a.x ^ row_b->vectors[i] >> b.x) & 1;
        row_a->vectors[i] ^= differs << a.x;
        row_b->vectors[i] ^= differs << b.x;
    }
    mark_moved(a.tile, a.y, bit(a.x));
    mark_moved(b.tile, b.y, bit(b.x));
}

// Sets a powder or a liquid falling, at the least speed.
static inline void start_falling(pixel_ref at)
{
    *ref_packed_color(at) = packed_with_state(*ref_packed_color(at), 1);
    at.tile->rows[at.y].planes[PLANE_FALLING] |= bit(at.x);
}

// Removes the first pixel from one end of a mask, and returns its column. Callers vary the end, because a
// fixed direction would make materials drift to one side.
static inline int32_t take_next(uint64_t *pixels, bool from_right)
{
    const int32_t x = from_right ? highest_bit(*pixels) : lowest_bit(*pixels);
    *pixels ^= bit(x);
    return x;
}

// Removes the lowest row from a mask of rows, and returns it.
static inline int32_t take_lowest_row(uint64_t *rows)
{
    return take_next(rows, true);
}

// Runs `visit` on the tiles of a pair, in an order that varies from step to step for the same reason.
static inline void for_each_in_pair(const automaton *automaton, uint32_t block,
                                    void (*visit)(const struct automaton *, sand_tile *))
{
    const tile_pair *pair = &automaton->running->at[block];
    for (uint64_t i = 0; i < 2; i++) {
        sand_tile *tile = pair->tiles[(i ^ automaton->rules.key) & 1];
        if (tile)
            visit(automaton, tile);
    }
}
