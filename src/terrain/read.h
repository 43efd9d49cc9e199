// Reading the terrain's pixels and masks by world coordinates. Any number of threads may read at once.
#pragma once

#include "base/prefetch.h"
#include "terrain/terrain.h"

// The bits of a tile's row that lie beyond the world.
static inline uint64_t terrain_outside(const terrain *terrain, int32_t tile_x, int32_t y)
{
    if (y < 0 || y >= terrain->bounds.y1)
        return UINT64_MAX;
    return ~bit_span(-tile_x * TILE, terrain->bounds.x1 - tile_x * TILE);
}

// Those of them that lie in a wall, and not beyond an open edge.
static inline uint64_t terrain_walls(const terrain *terrain, int32_t tile_x, int32_t y)
{
    const box *enclosure = &terrain->enclosure;
    if (y < enclosure->y0 || y >= enclosure->y1)
        return UINT64_MAX;
    return ~bit_span(enclosure->x0 - tile_x * TILE, enclosure->x1 - tile_x * TILE);
}

// A tile's row of a mask. The walls around a world count as solid.
static inline uint64_t terrain_word(const terrain *terrain, mask_kind mask, int32_t tile_x, int32_t y)
{
    const uint64_t word = terrain_page(terrain, tile_x, y >> TILE_SHIFT)->masks[mask][y & (TILE - 1)];
    return mask == MASK_SOLID && terrain->walled ? word | terrain_walls(terrain, tile_x, y) : word;
}

// Returns a mask's bits for the 64 pixels that start at (x, y). Bit 0 is the leftmost.
static inline uint64_t terrain_bits(const terrain *terrain, mask_kind mask, int32_t x, int32_t y)
{
    const int32_t shift = x & (TILE - 1);
    const uint64_t first = terrain_word(terrain, mask, x >> TILE_SHIFT, y) >> shift;
    return shift ? first | terrain_word(terrain, mask, (x >> TILE_SHIFT) + 1, y) << (TILE - shift) : first;
}

static inline bool terrain_has(const terrain *terrain, mask_kind mask, cell at)
{
    if (mask == MASK_SOLID && !box_holds(terrain->bounds, at))
        return !box_holds(terrain->enclosure, at);
    const page *page = terrain_page(terrain, at.x >> TILE_SHIFT, at.y >> TILE_SHIFT);
    return page->masks[mask][at.y & (TILE - 1)] >> (at.x & (TILE - 1)) & 1;
}

static inline pixel terrain_pixel(const terrain *terrain, cell at)
{
    const page *page = terrain_page(terrain, at.x >> TILE_SHIFT, at.y >> TILE_SHIFT);
    return page_pixel(page, at.x & (TILE - 1), at.y & (TILE - 1));
}

// Asks for the memory of a pixel's material. The pixel may lie outside the world.
LANE_FUNCTION void terrain_prefetch_material(const terrain *terrain, cell at)
{
    const page *page = terrain_page(terrain, at.x >> TILE_SHIFT, at.y >> TILE_SHIFT);
    if (page->cells)
        __builtin_prefetch(subcell_at(page->cells, at.x & (TILE - 1), at.y & (TILE - 1))->material);
}

// Reads the rows of one column of tiles, and goes through the directory only when it enters another tile.
// Unlike terrain_word, it does not know of the walls around the world.
typedef struct column_reader {
    const terrain *terrain;
    cell tile;
    uint64_t (*masks)[TILE];
} column_reader;

static inline column_reader make_column_reader(const terrain *terrain, int32_t tile_x)
{
    return (column_reader){terrain, {tile_x, INT32_MIN}, terrain->air->masks};
}

static inline uint64_t column_word(column_reader *reader, mask_kind mask, int32_t y)
{
    if (reader->tile.y != y >> TILE_SHIFT) {
        reader->tile.y = y >> TILE_SHIFT;
        reader->masks = terrain_page(reader->terrain, reader->tile.x, reader->tile.y)->masks;
    }
    return reader->masks[mask][y & (TILE - 1)];
}

static inline bool terrain_is_air(const terrain *terrain, const page *page)
{
    return page == terrain->air || sl_page_is_air(page);
}

// The material that a body meets at a solid pixel: steel beyond the world.
static inline uint32_t terrain_surface(const terrain *terrain, cell at)
{
    return box_holds(terrain->bounds, at) ? terrain_pixel(terrain, at).material : SILT_STEEL;
}

// A quick, conservative test. Returns false only if the box has no pixel of the masks in the bit set `masks`,
// which must not be empty.
bool sl_terrain_may_have(const terrain *terrain, uint32_t masks, box pixels);

// Copies `count` pixels, from `first` rightward, into `row`.
void sl_terrain_read_row(const terrain *terrain, cell first, int32_t count, pixel *row);
