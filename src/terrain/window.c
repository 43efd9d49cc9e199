#include "terrain/window.h"

static void add_walls(const terrain *terrain, box pixels, uint64_t columns, uint64_t *rows)
{
    const box open = terrain->enclosure;
    const uint64_t sides = columns & ~bit_span(open.x0 - pixels.x0, open.x1 - pixels.x0);
    for (int32_t y = pixels.y0; y < pixels.y1; y++)
        rows[y - pixels.y0] |= y < open.y0 || y >= open.y1 ? columns : sides;
}

void sl_terrain_read_window(const terrain *terrain, mask_kind mask, box pixels, uint64_t *rows)
{
    const int32_t left = pixels.x0 >> TILE_SHIFT, shift = pixels.x0 & (TILE - 1),
                  width = pixels.x1 - pixels.x0;
    const uint64_t columns = bit_span(0, width);
    for (int32_t y = pixels.y0, count; y < pixels.y1; y += count) {
        const int32_t row = y & (TILE - 1);
        count = min_i(pixels.y1 - y, TILE - row);
        uint64_t *restrict out = &rows[y - pixels.y0];
        const uint64_t *first = &terrain_page(terrain, left, y >> TILE_SHIFT)->masks[mask][row];
        if (shift + width <= TILE) {
            for (int32_t i = 0; i < count; i++)
                out[i] = first[i] >> shift & columns;
            continue;
        }
        const uint64_t *second = &terrain_page(terrain, left + 1, y >> TILE_SHIFT)->masks[mask][row];
        for (int32_t i = 0; i < count; i++)
            out[i] = (first[i] >> shift | second[i] << (TILE - shift)) & columns;
    }
    if (mask == MASK_SOLID && !box_contains(terrain->enclosure, pixels))
        add_walls(terrain, pixels, columns, rows);
}
