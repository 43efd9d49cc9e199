// Reading and moving the pixels of open tiles. Coordinates are relative to an awake tile, and may reach into
// its neighbours.
#pragma once

#include "sand/automaton.h"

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
    FOR_WIND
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

// Returns the materials of eight pixels of a row, one in each byte.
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

static inline void swap_pixels(pixel_ref a, pixel_ref b)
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
