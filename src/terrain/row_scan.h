// Finding the nearest solid pixel along a row, for the files that collide circles with the terrain.
#pragma once

#include "terrain/window.h"

// Along one axis, returns the offset of a centre from the nearest point of the pixel that is `steps` pixels
// away. The centre lies `subpixel` px into its own pixel.
static inline float axis_offset(int32_t steps, float subpixel)
{
    return subpixel - clamp_f(subpixel, (float)steps, (float)steps + 1);
}

// Returns how many pixels to the right of `x` the first solid one is, from 0 to `max`. If there is none, it
// returns more than `max`.
static inline int32_t solid_to_right(const terrain *terrain, int32_t x, int32_t y, int32_t max)
{
    for (int32_t skipped = 0; skipped <= max; skipped += 64) {
        const uint64_t bits =
            terrain_bits(terrain, MASK_SOLID, x + skipped, y) & bit_span(0, max - skipped + 1);
        if (bits)
            return skipped + lowest_bit(bits);
    }
    return max + 1;
}

static inline int32_t solid_to_left(const terrain *terrain, int32_t x, int32_t y, int32_t max)
{
    for (int32_t skipped = 0; skipped <= max; skipped += 64) {
        const uint64_t bits =
            terrain_bits(terrain, MASK_SOLID, x - skipped - 63, y) & bit_span(63 - max + skipped, 64);
        if (bits)
            return skipped + 63 - highest_bit(bits);
    }
    return max + 1;
}

// Some rows of solid pixels around the column `x`.
typedef struct row_scan {
    const terrain *terrain;
    int32_t x, top;
    int32_t half_width; // px to each side of the column, or negative if that is too wide for a window
    uint32_t occupied;  // a bit for each row that may have a solid pixel
    uint64_t rows[WINDOW_HEIGHT];
} row_scan;

// Reads `count` rows, at most WINDOW_HEIGHT, for searches from a centre that reach `reach` px to each side.
static inline void open_row_scan(row_scan *scan, const terrain *terrain, cell top, int32_t count, float reach)
{
    const int32_t half_width = floor_i(reach + 1) + 1;
    scan->terrain = terrain;
    scan->x = top.x;
    scan->top = top.y;
    scan->half_width = 2 * half_width < WINDOW_WIDTH ? half_width : -1;
    const box pixels = {top.x - half_width, top.y, top.x + half_width + 1, top.y + count};
    if (scan->half_width < 0) {
        scan->occupied = (uint32_t)bit_span(0, count);
        return;
    }
    sl_terrain_read_window(terrain, MASK_SOLID, pixels, scan->rows);
    scan->occupied = occupied_rows(scan->rows, count);
}

// These do what solid_to_right and solid_to_left do, in one of a scan's rows.

static inline int32_t scan_right(const row_scan *scan, int32_t row, int32_t max)
{
    if (scan->half_width < 0)
        return solid_to_right(scan->terrain, scan->x, scan->top + row, max);
    return lowest_bit(scan->rows[row] >> scan->half_width | bit(63));
}

static inline int32_t scan_left(const row_scan *scan, int32_t row, int32_t max)
{
    if (scan->half_width < 0)
        return solid_to_left(scan->terrain, scan->x, scan->top + row, max);
    return 63 - highest_bit(scan->rows[row] << (63 - scan->half_width) | 1);
}
