// A quick test of which particles have no terrain near their paths.
#pragma once

#include "base/lanes.h"
#include "particles/store.h"

// The sub-cells of the 64x64 pixels around a batch that hold terrain, for particles whose rows are not clear.
typedef struct terrain_window {
    cell corner;       // in sub-cells
    uint64_t occupied; // a bit for each sub-cell, row by row
} terrain_window;

enum {
    WINDOW_SIDE = TILE / SUBCELL
};

static inline uint64_t window_rows(int32_t first, int32_t end)
{
    return bit_span(first * WINDOW_SIDE, end * WINDOW_SIDE);
}

static inline uint64_t window_columns(int32_t first, int32_t end)
{
    return bit_span(first, min_i(end, WINDOW_SIDE)) * (UINT64_MAX / UINT8_MAX);
}

// Takes the window from the summaries of the four tiles under it. One that leaves the world counts as full.
static inline terrain_window open_window(const terrain *terrain, box reach)
{
    terrain_window window = {
        {((reach.x0 + reach.x1) / 2 - TILE / 2) / SUBCELL, ((reach.y0 + reach.y1) / 2 - TILE / 2) / SUBCELL},
        0};
    const cell pixel = {window.corner.x * SUBCELL, window.corner.y * SUBCELL};
    if (!box_contains(terrain->bounds, (box){pixel.x, pixel.y, pixel.x + TILE, pixel.y + TILE}))
        return (terrain_window){window.corner, UINT64_MAX};
    const int32_t left = window.corner.x % WINDOW_SIDE, top = window.corner.y % WINDOW_SIDE;
    for (int32_t y = 0; y <= (top > 0); y++) {
        for (int32_t x = 0; x <= (left > 0); x++) {
            const page *page = terrain_page(terrain, pixel.x / TILE + x, pixel.y / TILE + y);
            uint64_t bits = page->summary[MASK_SOLID] | page->summary[MASK_LOOSE];
            bits = x ? (bits & window_columns(0, left)) << (WINDOW_SIDE - left)
                     : (bits & window_columns(left, WINDOW_SIDE)) >> left;
            window.occupied |= y ? bits << (WINDOW_SIDE - top) * WINDOW_SIDE : bits >> top * WINDOW_SIDE;
        }
    }
    return window;
}

// Returns those of `lanes` whose paths lie in the window, and have no terrain within `margin` px.
LANE_FUNCTION uint32_t clear_paths(const terrain_window *window, uint32_t lanes, const i32x8 from[2],
                                   const i32x8 to[2], int32_t margin)
{
    const int32_t corner[2] = {window->corner.x, window->corner.y},
                  shift = PARTICLE_SHIFT + lowest_bit(SUBCELL);
    i32x8 first[2], end[2];
    for (int axis = 0; axis < 2; axis++) {
        const i32x8 forward = less_i(from[axis], to[axis]);
        first[axis] =
            ((choose_i(forward, from[axis], to[axis]) - margin * PARTICLE_ONE) >> shift) - corner[axis];
        end[axis] =
            ((choose_i(forward, to[axis], from[axis]) + margin * PARTICLE_ONE) >> shift) - corner[axis] + 1;
        lanes &= ~lane_bits(first[axis] | (WINDOW_SIDE - end[axis]));
    }
    uint32_t clear = 0;
    EACH_BIT (lane, lanes) {
        const uint64_t near =
            window_columns(first[0][lane], end[0][lane]) & window_rows(first[1][lane], end[1][lane]);
        clear |= (uint32_t) !(near & window->occupied) << lane;
    }
    return clear;
}
