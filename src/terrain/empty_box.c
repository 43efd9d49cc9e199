#include "terrain/empty_box.h"

// In px. These size the box that is cached. It is longest downward, where the next circles will be.
enum {
    SIDE_EXTENSION = 3 * SUBCELL
};

int32_t sl_terrain_first_occupied_row(const terrain *terrain, box pixels)
{
    const box tiles = tiles_of(pixels);
    uint64_t rows = subcells_from_row(pixels.y0);
    for (int32_t y = tiles.y0; y < tiles.y1; y++, rows = UINT64_MAX) {
        uint64_t occupied = 0, columns = subcells_from_column(pixels.x0);
        bool has_chunk = false;
        for (int32_t x = tiles.x0; x < tiles.x1; x++, columns = UINT64_MAX) {
            const tile *tile = terrain_tile(terrain, x, y);
            if (!tile)
                continue;
            has_chunk = true;
            columns &= x + 1 == tiles.x1 ? subcells_up_to_column(pixels.x1 - 1) : UINT64_MAX;
            occupied |= (tile->page->summary[MASK_SOLID] | tile->page->summary[MASK_LOOSE]) & columns;
        }
        if (occupied & rows)
            return min_i(y * TILE + (lowest_bit(occupied & rows) & -SUBCELL), pixels.y1);
        if (!has_chunk)
            y |= CHUNK_TILES - 1; // the rest of these chunks is air too
    }
    return pixels.y1;
}

bool sl_terrain_find_empty_box(empty_box_cache *empty_box, const terrain *terrain, box pixels)
{
    const uint32_t masks = 1 << MASK_SOLID | 1 << MASK_LOOSE;
    if (!box_contains(terrain->bounds, pixels) || sl_terrain_may_have(terrain, masks, pixels))
        return false;
    // The next bodies of a column lie as far to either side as they are wide.
    const int32_t side = max_i(SIDE_EXTENSION, min_i(pixels.x1 - pixels.x0, TILE));
    box longer = box_intersect(terrain->bounds, (box){pixels.x0 - side, pixels.y0 - SUBCELL, pixels.x1 + side,
                                                      pixels.y1 + LONGEST_EXTENSION});
    longer.y1 = sl_terrain_first_occupied_row(terrain, longer);
    empty_box->known = longer.y1 >= pixels.y1 ? longer : pixels;
    return true;
}
