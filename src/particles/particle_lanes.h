// Loading the fields of eight particles into vectors.
#pragma once

#include "particles/block.h"

// Loads the second 32-bit word of eight payloads. The next four functions each extract a byte of it.
LANE_FUNCTION i32x8 load_tags(const particle_payload *payloads)
{
    f32x8 words[2];
    memcpy(words, payloads, sizeof words);
    return (i32x8)join(SHUFFLE(low_half(words[0]), high_half(words[0]), 1, 3, 5, 7),
                       SHUFFLE(low_half(words[1]), high_half(words[1]), 1, 3, 5, 7));
}

LANE_FUNCTION i32x8 tag_material(i32x8 tags)
{
    return tags & 0xff;
}

LANE_FUNCTION i32x8 tag_pixels(i32x8 tags)
{
    return tags >> 8 & 0xff;
}

LANE_FUNCTION i32x8 tag_rest_steps(i32x8 tags)
{
    return tags >> 16 & 0xff;
}

LANE_FUNCTION i32x8 tag_cell(i32x8 tags)
{
    return tags >> 24 & 0xff;
}

typedef struct motion_lanes {
    i32x8 x, y;
    f32x8 velocity_x, velocity_y;
} motion_lanes;

LANE_FUNCTION motion_lanes load_motions(const particle_motion *motions)
{
    const quad fields = load_quad(motions);
    return (motion_lanes){(i32x8)fields.x, (i32x8)fields.y, fields.z, fields.w};
}

// Returns how far particles are from the left or top of their cells, in cells. `origin` is the block's edge
// in px, and `cells` are the particles' columns or rows in the block.
LANE_FUNCTION f32x8 offset_in_cell(i32x8 coordinates, int32_t origin, i32x8 cells, float cells_per_unit)
{
    return to_float(coordinates - origin * PARTICLE_ONE) * cells_per_unit - to_float(cells);
}

// These two split the index of a cell in its block into a column and a row.
LANE_FUNCTION i32x8 cell_column(i32x8 cells)
{
    return cells & (BLOCK - 1);
}

LANE_FUNCTION i32x8 cell_row(i32x8 cells)
{
    return cells >> BLOCK_SHIFT;
}
