// Reading a small box of a mask at once. A query that looks at many pixels close together then goes through
// the directory a few times, and not once for each pixel.
#pragma once

#include "terrain/read.h"

enum {
    WINDOW_WIDTH = 64, // px: a row is one word
    WINDOW_HEIGHT = 32
};

// Fills `rows` with the rows of a box no larger than a window. Bit 0 is the box's leftmost pixel, and the
// bits beyond its right side are clear. Returns a bit for each row that has any.
static inline uint32_t terrain_read_window(const terrain *terrain, mask_kind mask, box pixels, uint64_t *rows)
{
    const int32_t left = pixels.x0 >> TILE_SHIFT, right = (pixels.x1 - 1) >> TILE_SHIFT,
                  shift = pixels.x0 & (TILE - 1);
    const uint64_t inside = bit_span(0, pixels.x1 - pixels.x0);
    const bool meets_wall =
        mask == MASK_SOLID && terrain->walled && !box_contains(terrain->enclosure, pixels);
    uint32_t occupied = 0;
    for (int32_t y = pixels.y0; y < pixels.y1;) {
        const uint64_t *first = terrain_page(terrain, left, y >> TILE_SHIFT)->masks[mask],
                       *second = terrain_page(terrain, right, y >> TILE_SHIFT)->masks[mask];
        for (const int32_t end = min_i(pixels.y1, (y | (TILE - 1)) + 1); y < end; y++) {
            uint64_t low = first[y & (TILE - 1)], high = second[y & (TILE - 1)];
            if (meets_wall) {
                low |= terrain_walls(terrain, left, y);
                high |= terrain_walls(terrain, right, y);
            }
            // Two shifts, since one by the whole width of a word is undefined.
            const uint64_t bits = (low >> shift | high << 1 << (TILE - 1 - shift)) & inside;
            rows[y - pixels.y0] = bits;
            occupied |= (uint32_t)(bits != 0) << (y - pixels.y0);
        }
    }
    return occupied;
}
