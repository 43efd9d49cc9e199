// A quick test of which particles have terrain near their paths.
#pragma once

#include "particles/particle_lanes.h"

enum {
    WINDOW_LEVELS = 4,  // a box that is up to 2^WINDOW_LEVELS rows high takes two lookups
    WINDOW_WORDS = 640, // in each level: enough for the largest block and short moves out of it
    STRIP_PITCH = 32,   // px between the window's strips, which are 64 px wide and so overlap
    MAX_WINDOW_BOX = 25 // px: a box this wide lies within four bytes of a row, however it is aligned
};

// A copy of the terrain's bits in an area. A word of level k is the union of 2^k rows from its own down.
typedef struct terrain_window {
    box area;
    int32_t strips;
    uint64_t levels[WINDOW_LEVELS][WINDOW_WORDS + (1 << WINDOW_LEVELS) / 2];
} terrain_window;

// Copies the pixels of `area` that are solid, in the mask `other`, or beyond the world. Returns false if the
// area is too large.
bool KERNEL(sl_open_window)(terrain_window *window, const terrain *terrain, box area, mask_kind other);

// The pixels from `first` to `last`, which includes both, along one axis of eight boxes.
typedef struct range_lanes {
    i32x8 first, last;
} range_lanes;

// Returns the pixels within `margin` of the moves between two coordinates, counted from the pixel `origin`.
LANE_FUNCTION range_lanes range_of_moves(i32x8 from, i32x8 to, i32x8 margin, int32_t origin)
{
    const i32x8 forward = less_i(from, to);
    return (range_lanes){((choose_i(forward, from, to) - margin) >> PARTICLE_SHIFT) - origin,
                         ((choose_i(forward, to, from) + margin) >> PARTICLE_SHIFT) - origin};
}

LANE_FUNCTION i32x8 gather_bits(const terrain_window *window, i32x8 byte_offsets)
{
#ifdef __AVX2__
    return (i32x8)_mm256_i32gather_epi32((const int *)window->levels, (__m256i)byte_offsets, 1);
#else
    int32_t offsets[LANES], words[LANES];
    store8_i(offsets, byte_offsets);
    for (int lane = 0; lane < LANES; lane++)
        memcpy(&words[lane], (const char *)window->levels + offsets[lane], sizeof *words);
    return load8_i(words);
#endif
}

// Returns a mask of the boxes that hold a set pixel, or that the window cannot answer for.
LANE_FUNCTION i32x8 window_may_have(const terrain_window *window, range_lanes x, range_lanes y)
{
    const int32_t width = window->area.x1 - window->area.x0, height = window->area.y1 - window->area.y0;
    const i32x8 more_columns = x.last - x.first, more_rows = y.last - y.first;
    const i32x8 unknown = (x.first | y.first | (width - 1 - x.last) | (height - 1 - y.last) |
                           (MAX_WINDOW_BOX - 1 - more_columns) | ((1 << WINDOW_LEVELS) - 1 - more_rows)) >>
                          31;

    // The highest level that is no taller than the box covers it with one word at its top and one at its
    // bottom.
    i32x8 level_offset = {0}, slack = more_rows;
#pragma GCC unroll 4
    for (int32_t level = 1; level < WINDOW_LEVELS; level++) {
        const i32x8 fits = less_i(splat_i((1 << level) - 2), more_rows);
        level_offset += fits & (int32_t)sizeof *window->levels;
        slack -= fits & 1 << (level - 1);
    }
    const i32x8 left = x.first & ~unknown, last_strip = splat_i(window->strips - 1);
    const i32x8 own_strip = (i32x8)((u32x8)left / STRIP_PITCH);
    const i32x8 strip = choose_i(less_i(own_strip, last_strip), own_strip, last_strip);
    const i32x8 top =
        (level_offset + (strip * height + y.first) * 8 + ((left - strip * STRIP_PITCH) >> 3)) & ~unknown;
    const i32x8 bits = gather_bits(window, top) | gather_bits(window, top + (slack * 8 & ~unknown));
    const u32x8 columns = (((u32x8)splat_i(2) << (u32x8)(more_columns & ~unknown)) - 1) << (u32x8)(left & 7);
    return unknown | ~is_zero_i(bits & (i32x8)columns);
}
