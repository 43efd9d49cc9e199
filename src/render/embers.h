// The colours of embers. Their fuel blackens with age. Over it lies a glow that fades, and that lasts longest
// in a few specks.
#pragma once

#include "render/color_lanes.h"
#include "terrain/reactions.h"

// Amounts are out of COLOR_ONE.
enum {
    FRESH_CHAR = 60,   // how black the fuel is when it has just lit
    CHAR_PER_AGE = 11, // and how much blacker with each age
    HEAT_PER_LIFE = 15,
    GLOW_THRESHOLD = 215, // An ember glows by what its heat and its grain have over this.
    FLICKER_STEPS = 32,   // the period in which it brightens and dims
    FLICKER_DEPTH = 4,    // how much it dims in a step
    SOOT = 0x14161c,
    HOTTEST_EMBER = 0x30c8ff
};

LANE_FUNCTION i32x8 clamp_lanes(i32x8 values, int32_t max)
{
    return choose_i(less_i(values, splat_i(max)), values & ~(values >> 31), splat_i(max));
}

// Undoes sl_product_pixel. A painted ember has no fuel, and may come out of range: it then counts as black.
LANE_FUNCTION i32x8 fuel_lanes(i32x8 stored, i32x8 ember)
{
    const channel_pairs outer =
        FUEL_COLOR_SHARE * red_and_blue(stored) - (FUEL_COLOR_SHARE - 1) * red_and_blue(ember);
    const channel_pairs inner = FUEL_COLOR_SHARE * green_and_alpha(stored & PACKED_RGB) -
                                (FUEL_COLOR_SHARE - 1) * green_and_alpha(ember);
    return (i32x8)(outer | inner << 8) & is_zero_i((i32x8)((outer | inner) >> 8));
}

// Shades eight pixels in a row from `first` on, as if they were all of one material.
LANE_FUNCTION i32x8 smoulder(const canvas *canvas, i32x8 stored, uint32_t material, cell first)
{
    const i32x8 ember =
        splat_i((int32_t)swap_red_blue(canvas->world->terrain.materials.defs[material].color));
    const i32x8 age = stored >> PACKED_STATE_SHIFT & MAX_STATE;
    // Squares of 2 px share a random number, whose high bits are their grain.
    const u32x8 mixed = (u32x8)((first.x + (i32x8){0, 1, 2, 3, 4, 5, 6, 7}) >> 1) * 0x9e3779b1U ^
                        (uint32_t)(first.y >> 1) * 0x85ebca77U;
    const u32x8 random = (mixed ^ mixed >> 15) * 0xc2b2ae3dU;
    const i32x8 phase =
        (i32x8)(((random >> 16) + (uint32_t)canvas->world->step) % FLICKER_STEPS) - FLICKER_STEPS / 2;
    const i32x8 flicker = COLOR_ONE - FLICKER_DEPTH * (phase ^ phase >> 31);
    const i32x8 warmth = HEAT_PER_LIFE * (FULL_LIFE - age) + (i32x8)(random >> 24) - GLOW_THRESHOLD;
    const i32x8 heat = clamp_lanes(warmth, COLOR_ONE) * flicker >> 8;
    const i32x8 charred =
        mix_lanes(fuel_lanes(stored, ember), splat_i(SOOT), FRESH_CHAR + CHAR_PER_AGE * age);
    const i32x8 glowing = mix_lanes(ember, splat_i(HOTTEST_EMBER), heat * heat >> 8);
    return mix_lanes(charred, glowing, clamp_lanes(2 * heat, COLOR_ONE)) | (int32_t)OPAQUE_ALPHA;
}
