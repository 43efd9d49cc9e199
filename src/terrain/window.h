// Reading a small box of a mask at once. A query that looks at many pixels close together then goes through
// the directory a few times, and not once for each pixel.
#pragma once

#include "terrain/read.h"

enum {
    WINDOW_WIDTH = 64, // px: a row is one word
    WINDOW_HEIGHT = 32
};

// Fills `rows` with the rows of a box that is no wider than a window, as terrain_bits gives them. Bit 0 is
// the box's leftmost pixel, and the bits beyond its right side are clear.
void sl_terrain_read_window(const terrain *terrain, mask_kind mask, box pixels, uint64_t *rows);

// Returns a bit for each of up to WINDOW_HEIGHT rows that has any pixel.
static inline uint32_t occupied_rows(const uint64_t *rows, int32_t count)
{
    uint32_t occupied = 0;
    for (int32_t y = count; y-- > 0;)
        occupied += occupied + (rows[y] != 0);
    return occupied;
}
