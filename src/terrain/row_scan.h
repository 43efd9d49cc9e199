// Finding the nearest solid pixel along a row, for the files that collide circles with the terrain.
#pragma once

#include "terrain/read.h"

// Along one axis, returns the offset of a centre from the nearest point of the pixel that is `steps` pixels
// away. The centre lies `subpixel` px into its own pixel.
static inline float axis_offset(int32_t steps, float subpixel)
{
    return subpixel - clamp_f(subpixel, (float)steps, (float)steps + 1);
}

// Returns how many pixels to the right of `x` the first solid one is, from 0 to `max`, or -1 if there is
// none.
static inline int32_t solid_to_right(const terrain *terrain, int32_t x, int32_t y, int32_t max)
{
    for (int32_t skipped = 0; skipped <= max; skipped += 64) {
        const uint64_t bits =
            terrain_bits(terrain, MASK_SOLID, x + skipped, y) & bit_span(0, max - skipped + 1);
        if (bits)
            return skipped + lowest_bit(bits);
    }
    return -1;
}

static inline int32_t solid_to_left(const terrain *terrain, int32_t x, int32_t y, int32_t max)
{
    for (int32_t skipped = 0; skipped <= max; skipped += 64) {
        const uint64_t bits =
            terrain_bits(terrain, MASK_SOLID, x - skipped - 63, y) & bit_span(63 - max + skipped, 64);
        if (bits)
            return skipped + 63 - highest_bit(bits);
    }
    return -1;
}
