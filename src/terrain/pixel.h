// A pixel, and how the pixels of a tile are laid out in memory.
//
// A tile is 64 sub-cells of 8x8 pixels. A sub-cell is five cache lines in a row: four of colours and flags,
// and one of materials, so that a test of materials loads nothing else.
#pragma once

#include "base/maths.h"

#include <silt/material.h>

enum {
    TILE = 64, // px along one side, so that a row of a mask is one word
    TILE_SHIFT = 6,
    SUBCELL = 8, // px along one side, so that a tile has one word of sub-cells
    SUBCELL_SHIFT = 3
};

// A pixel's packed colour is its R, G and B bytes, then four flags and four bits of state.
enum {
    PACKED_FLAGS_SHIFT = 24,
    PACKED_STATE_SHIFT = 28,
    PACKED_RGB = 0xffffff,
    PACKED_STATELESS = 0xfffffff,
    PACKED_SOLID = SILT_PIXEL_SOLID << PACKED_FLAGS_SHIFT,
    PACKED_TRANSPARENT = SILT_PIXEL_TRANSPARENT << PACKED_FLAGS_SHIFT,
    PACKED_DESTRUCTIBLE = SILT_PIXEL_DESTRUCTIBLE << PACKED_FLAGS_SHIFT,
    MAX_STATE = 15
};

// A pixel as a value, outside any page. Air is all zeros.
typedef struct pixel {
    uint32_t packed_color, material;
} pixel;

// The state is the speed of a powder or a liquid, and the age of anything else.
static inline uint32_t packed_state(uint32_t packed_color)
{
    return packed_color >> PACKED_STATE_SHIFT;
}

static inline uint32_t packed_with_state(uint32_t packed_color, uint32_t state)
{
    return (packed_color & PACKED_STATELESS) | state << PACKED_STATE_SHIFT;
}

// Converts between 0xRRGGBB and a packed colour's byte order, in either direction.
static inline uint32_t swap_red_blue(uint32_t color)
{
    return (color & 0xff) << 16 | (color & 0xff00) | (color >> 16 & 0xff);
}

static inline bool pixel_equal(pixel a, pixel b)
{
    return a.packed_color == b.packed_color && a.material == b.material;
}

typedef struct subcell {
    uint32_t packed_color[SUBCELL * SUBCELL];
    uint8_t material[SUBCELL * SUBCELL];
} subcell;

_Static_assert(sizeof(subcell) == (size_t)5 * SUBCELL * SUBCELL, "a pixel is 5 bytes");

// These take coordinates within the tile.

static inline int32_t subcell_index(int32_t x, int32_t y)
{
    return (y & -SUBCELL) + (x >> SUBCELL_SHIFT);
}

static inline subcell *subcell_at(subcell *cells, int32_t x, int32_t y)
{
    return &cells[subcell_index(x, y)];
}

static inline int32_t subcell_offset(int32_t x, int32_t y)
{
    return (y & (SUBCELL - 1)) * SUBCELL + (x & (SUBCELL - 1));
}

static inline uint32_t material_in(subcell *cells, int32_t x, int32_t y)
{
    return subcell_at(cells, x, y)->material[subcell_offset(x, y)];
}

static inline uint32_t *packed_color_in(subcell *cells, int32_t x, int32_t y)
{
    return &subcell_at(cells, x, y)->packed_color[subcell_offset(x, y)];
}

static inline pixel pixel_in(subcell *cells, int32_t x, int32_t y)
{
    return (pixel){*packed_color_in(cells, x, y), material_in(cells, x, y)};
}

static inline void store_pixel(subcell *cells, int32_t x, int32_t y, pixel value)
{
    *packed_color_in(cells, x, y) = value.packed_color;
    subcell_at(cells, x, y)->material[subcell_offset(x, y)] = (uint8_t)value.material;
}
