#include "terrain/read.h"

// The sub-cells of a page that have any pixel of the masks in a bit set. It seldom has more than two.
static inline uint64_t summary_of(const page *page, uint32_t masks)
{
    const uint32_t others = masks & (masks - 1);
    uint64_t summary = page->summary[lowest_bit(masks)] | page->summary[lowest_bit(others ? others : masks)];
    EACH_BIT (mask, others & (others - 1))
        summary |= page->summary[mask];
    return summary;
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

// Looks at the rows of a box, which is no taller than a tile, in one column of tiles.
static inline uint64_t column_summary(const terrain *terrain, uint32_t masks, int32_t tile_x, box pixels)
{
    const int32_t top = pixels.y0 >> TILE_SHIFT, bottom = (pixels.y1 - 1) >> TILE_SHIFT;
    const uint64_t upper =
        summary_of(terrain_page(terrain, tile_x, top), masks) & subcells_from_row(pixels.y0);
    if (top == bottom)
        return upper & subcells_up_to_row(pixels.y1 - 1);
    return upper |
           (summary_of(terrain_page(terrain, tile_x, bottom), masks) & subcells_up_to_row(pixels.y1 - 1));
}

bool sl_terrain_may_have(const terrain *terrain, uint32_t masks, box pixels)
{
    if (masks >> MASK_SOLID & 1 && terrain->walled && !box_contains(terrain->enclosure, pixels))
        return true;
    if (((uint32_t)pixels.x1 - (uint32_t)pixels.x0 - 1) >= TILE ||
        ((uint32_t)pixels.y1 - (uint32_t)pixels.y0 - 1) >= TILE)
        return large_box_may_have(terrain, masks, pixels);
    const int32_t left = pixels.x0 >> TILE_SHIFT, right = (pixels.x1 - 1) >> TILE_SHIFT;
    const uint64_t first = column_summary(terrain, masks, left, pixels) & subcells_from_column(pixels.x0);
    if (left == right)
        return first & subcells_up_to_column(pixels.x1 - 1);
    return first || column_summary(terrain, masks, right, pixels) & subcells_up_to_column(pixels.x1 - 1);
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
