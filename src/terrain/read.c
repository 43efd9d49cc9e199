#include "terrain/read.h"

// Looks at those of a box's tiles that lie in one chunk, whose first tile is `first`.
static bool chunk_may_have(const terrain *terrain, const tile *first, uint32_t masks, box tiles, box pixels)
{
    for (int32_t y = tiles.y0; y < tiles.y1; y++) {
        for (int32_t x = tiles.x0; x < tiles.x1; x++) {
            const page *page = first[(y & (CHUNK_TILES - 1)) * CHUNK_TILES + (x & (CHUNK_TILES - 1))].page;
            if (page == terrain->air)
                continue;
            uint64_t any = 0;
            EACH_BIT (mask, masks)
                any |= page->summary[mask];
            if (any && any & subcells_touching(box_in_tile(pixels, (cell){x, y})))
                return true;
        }
    }
    return false;
}

bool sl_terrain_may_have(const terrain *terrain, uint32_t masks, box pixels)
{
    if (terrain->walled && masks >> MASK_SOLID & 1 && !box_contains(terrain->enclosure, pixels))
        return true;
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
