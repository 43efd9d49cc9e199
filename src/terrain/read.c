#include "terrain/read.h"

#include "base/lanes.h"

// The sub-cells of a page that have any pixel of the masks in a bit set.
static inline uint64_t summary_of(const page *page, uint32_t masks)
{
    uint64_t any = 0;
    for (int mask = 0; mask < MASK_COUNT; mask++)
        any |= page->summary[mask] & -(uint64_t)(masks >> mask & 1);
    return any;
}

// Looks at those of a box's tiles that lie in one chunk, whose first tile is `first`.
static bool chunk_may_have(const terrain *terrain, const tile *first, uint32_t masks, box tiles, box pixels)
{
    for (int32_t y = tiles.y0; y < tiles.y1; y++) {
        for (int32_t x = tiles.x0; x < tiles.x1; x++) {
            const page *page = first[(y & (CHUNK_TILES - 1)) * CHUNK_TILES + (x & (CHUNK_TILES - 1))].page;
            const uint64_t any = page == terrain->air ? 0 : summary_of(page, masks);
            if (any && any & subcells_touching(box_in_tile(pixels, (cell){x, y})))
                return true;
        }
    }
    return false;
}

static __attribute__((noinline)) bool large_box_may_have(const terrain *terrain, uint32_t masks, box pixels)
{
    const box tiles = tiles_of(pixels);
    for (int32_t x = tiles.x0 & -CHUNK_TILES; x < tiles.x1; x += CHUNK_TILES) {
        for (int32_t y = tiles.y0 & -CHUNK_TILES; y < tiles.y1; y += CHUNK_TILES) {
            const tile *first = terrain_tile(terrain, x, y);
            if (first &&
                chunk_may_have(terrain, first, masks,
                               box_intersect(tiles, (box){x, y, x + CHUNK_TILES, y + CHUNK_TILES}), pixels))
                return true;
        }
    }
    return false;
}

// Returns a bit for each sub-cell from pixel `first` up to `end`, counted from the start of the first's tile.
// They must lie within two tiles.
static uint32_t subcell_span(int32_t first, int32_t end)
{
    const int32_t start = first & -TILE;
    return (2U << ((end - 1 - start) >> SUBCELL_SHIFT)) - (1U << ((first - start) >> SUBCELL_SHIFT));
}

// Looks at some columns of sub-cells in one column of tiles, and at rows that may run into the tile below.
static inline uint64_t column_may_have(const terrain *terrain, uint32_t masks, cell tile, uint32_t columns,
                                       uint32_t rows)
{
    const uint64_t across = (columns & UINT8_MAX) * UINT64_C(0x0101010101010101); // repeated in all rows
    uint64_t any = summary_of(terrain_page(terrain, tile.x, tile.y), masks) & byte_mask(rows & UINT8_MAX);
    if (rows > UINT8_MAX)
        any |= summary_of(terrain_page(terrain, tile.x, tile.y + 1), masks) & byte_mask(rows >> SUBCELL);
    return any & across;
}

bool sl_terrain_may_have(const terrain *terrain, uint32_t masks, box pixels)
{
    if (terrain->walled && masks >> MASK_SOLID & 1 && !box_contains(terrain->enclosure, pixels))
        return true;
    if (box_is_empty(pixels) || pixels.x1 > pixels.x0 + TILE || pixels.y1 > pixels.y0 + TILE)
        return large_box_may_have(terrain, masks, pixels);
    const cell tile = tile_of((cell){pixels.x0, pixels.y0});
    const uint32_t columns = subcell_span(pixels.x0, pixels.x1), rows = subcell_span(pixels.y0, pixels.y1);
    uint64_t any = column_may_have(terrain, masks, tile, columns, rows);
    if (columns > UINT8_MAX)
        any |= column_may_have(terrain, masks, (cell){tile.x + 1, tile.y}, columns >> SUBCELL, rows);
    return any != 0;
}

void sl_terrain_read_row(const terrain *terrain, cell first, int32_t count, pixel *row)
{
    for (int32_t done = 0; done < count;) {
        const int32_t x = first.x + done, start = x & (TILE - 1), length = min_i(TILE - start, count - done);
        const page *page = terrain_page(terrain, x >> TILE_SHIFT, first.y >> TILE_SHIFT);
        for (int32_t i = 0; i < length; i++)
            row[done + i] = page_pixel(page, start + i, first.y & (TILE - 1));
        done += length;
    }
}
