// A tile's masks, which hold one bit per pixel for each question that is asked in bulk. Collision and rays
// read the masks and never the pixels. A mask's summary is one word, with a bit for each sub-cell that has
// any bit set.
#pragma once

#include "terrain/pixel.h"

typedef enum mask_kind {
    MASK_SOLID,  // supports bodies: the pixel has the solid flag and is not falling
    MASK_OPAQUE, // stops sight
    MASK_LOOSE,  // a powder, a liquid or a gas
    MASK_LIQUID,
    MASK_COUNT
} mask_kind;

#define PAGE_MASK_BYTES (sizeof(uint64_t) * MASK_COUNT * TILE)

// Bit m is set if the pixel belongs in mask m.
static inline uint32_t pixel_masks(uint32_t packed_color, uint32_t kind)
{
    const bool falling =
        (kind == SILT_KIND_POWDER || kind == SILT_KIND_LIQUID) && packed_state(packed_color) != 0;
    return (uint32_t)((packed_color & PACKED_SOLID) && !falling) << MASK_SOLID |
           (uint32_t)(kind != SILT_KIND_AIR && !(packed_color & PACKED_TRANSPARENT)) << MASK_OPAQUE |
           (uint32_t)(kind > SILT_KIND_SOLID) << MASK_LOOSE |
           (uint32_t)(kind == SILT_KIND_LIQUID) << MASK_LIQUID;
}

// These four give the summary bits on one side of a pixel's row or column, with its own. Only the place of
// the coordinate within its tile counts.

static inline uint64_t subcells_from_row(int32_t y)
{
    return UINT64_MAX << (y & (TILE - SUBCELL));
}

static inline uint64_t subcells_up_to_row(int32_t y)
{
    return UINT64_MAX >> (~y & (TILE - SUBCELL));
}

static inline uint64_t subcells_from_column(int32_t x)
{
    return (uint8_t)(UINT8_MAX << (x >> SUBCELL_SHIFT & 7)) * UINT64_C(0x0101010101010101);
}

static inline uint64_t subcells_up_to_column(int32_t x)
{
    return (uint8_t)(UINT8_MAX >> (~x >> SUBCELL_SHIFT & 7)) * UINT64_C(0x0101010101010101);
}

// The summary bits of the sub-cells that a box within the tile touches.
static inline uint64_t subcells_touching(box local)
{
    if (box_is_empty(local))
        return 0;
    return subcells_from_row(local.y0) & subcells_up_to_row(local.y1 - 1) & subcells_from_column(local.x0) &
           subcells_up_to_column(local.x1 - 1);
}

// Gathers bit `plane` of 64 bytes into one word.
uint64_t sl_bit_plane(const uint8_t bytes[TILE], int plane);

// The summary of 64 rows of bits.
uint64_t sl_summarize(const uint64_t rows[TILE]);
