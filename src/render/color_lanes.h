// Colour arithmetic on eight pixels at once, and the copying of rows of them to the picture.
#pragma once

#include "base/lanes.h"
#include "render/canvas.h"

// Two channels of each of eight colours: red and blue, or green and alpha.
typedef uint16_t channel_pairs __attribute__((vector_size(32), aligned(32)));

LANE_FUNCTION channel_pairs red_and_blue(i32x8 colors)
{
    return (channel_pairs)colors & UINT8_MAX;
}

LANE_FUNCTION channel_pairs green_and_alpha(i32x8 colors)
{
    return (channel_pairs)colors >> 8;
}

// Interpolates from `a` to `b` as `fractions` go from 0 to COLOR_ONE, just as mix_colors does.
LANE_FUNCTION i32x8 mix_lanes(i32x8 a, i32x8 b, i32x8 fractions)
{
    const channel_pairs of_b = (channel_pairs)(fractions | fractions << 16), of_a = COLOR_ONE - of_b;
    return (i32x8)((red_and_blue(a) * of_a + red_and_blue(b) * of_b) >> 8 |
                   ((green_and_alpha(a) * of_a + green_and_alpha(b) * of_b) & 0xff00));
}

// Lays colours over others, by their alphas.
LANE_FUNCTION i32x8 blend_lanes(i32x8 under, i32x8 over)
{
    const i32x8 alpha = (i32x8)((u32x8)over >> 24);
    return mix_lanes(under, over | (int32_t)OPAQUE_ALPHA, alpha + (alpha >> 7));
}

LANE_FUNCTION i32x8 channel_lanes(f32x8 value)
{
    return to_int(clamp8(value, splat(0), splat(1)) * UINT8_MAX);
}

// The channels run from 0 to 1, and are clamped.
LANE_FUNCTION i32x8 pack_lanes(f32x8 red, f32x8 green, f32x8 blue, f32x8 alpha)
{
    return channel_lanes(red) | channel_lanes(green) << 8 | channel_lanes(blue) << 16 |
           (i32x8)((u32x8)channel_lanes(alpha) << 24);
}

// The colours of one row of a tile. A load may start at any of them.
typedef struct color_row {
    uint32_t at[TILE + LANES];
} color_row;

// Which colours of such a row some neighbouring pixels of the picture show.
enum {
    MAX_PICKS = 4 * TILE
};

typedef struct row_picks {
    int32_t indices[MAX_PICKS + LANES];
    bool consecutive, close; // Eight in a row are `close` if they pick among eight colours in a row.
} row_picks;

// `columns` are the world's, and each 2^`shift` of them share a colour. `count` is at most MAX_PICKS.
LANE_FUNCTION void find_picks(const int32_t *columns, int32_t count, int32_t shift, row_picks *picks)
{
    picks->consecutive = picks->close = true;
    for (int32_t i = 0; i < count; i++) {
        picks->indices[i] = columns[i] >> shift & (TILE - 1);
        picks->consecutive &= picks->indices[i] == picks->indices[0] + i;
        picks->close &= picks->indices[i] - picks->indices[i & -LANES] < LANES;
    }
    store8_i(&picks->indices[count], splat_i(picks->indices[count - 1]));
}

// Returns the colours for the eight pixels from number `first` on, which is a multiple of eight.
LANE_FUNCTION i32x8 pick_colors(const color_row *row, const row_picks *picks, int32_t first)
{
    const int32_t *indices = &picks->indices[first];
    if (picks->consecutive)
        return load8_i(&row->at[indices[0]]);
#if defined(__AVX2__) && !defined(__clang__)
    if (picks->close)
        return __builtin_shuffle(load8_i(&row->at[indices[0]]), load8_i(indices) - indices[0]);
#endif
    const int32_t *colors = (const int32_t *)row->at;
    return (i32x8){colors[indices[0]], colors[indices[1]], colors[indices[2]], colors[indices[3]],
                   colors[indices[4]], colors[indices[5]], colors[indices[6]], colors[indices[7]]};
}

// These touch no more than `count` pixels, since another job may be drawing those that follow.

LANE_FUNCTION i32x8 load_pixels(const uint8_t *from, int32_t count)
{
    if (count >= LANES)
        return load8_i(from);
    uint32_t colors[LANES] = {0};
    memcpy(colors, from, (size_t)count * BYTES_PER_PIXEL);
    return load8_i(colors);
}

LANE_FUNCTION void store_pixels(uint8_t *to, int32_t count, i32x8 colors)
{
    if (count >= LANES) {
        store8_i(to, colors);
        return;
    }
    uint32_t all[LANES];
    store8_i(all, colors);
    memcpy(to, all, (size_t)count * BYTES_PER_PIXEL);
}
