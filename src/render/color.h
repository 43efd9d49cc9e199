// Colour arithmetic for drawing. Colours are in memory order, with red in the low byte and alpha in the high.
#pragma once

#include "base/maths.h"

#define OPAQUE_ALPHA UINT32_C(0xff000000)

enum {
    BYTES_PER_PIXEL = 4,
    COLOR_ONE =
        256, // Opacities, mixing fractions and glow are fixed-point numbers in which this stands for 1.
    COLOR_BLACK = 0x000000,
    COLOR_WHITE = 0xffffff,

    GLOW_BIAS = 24, // This is added to each channel before it is scaled, so that an empty channel glows too.
    GLOW_DIVISOR = 384 // Full glow adds two thirds to each channel, which is bright but keeps the hue.
};

// Converts a number from 0 to 1 to the fixed-point scale.
static inline uint32_t color_fraction(float fraction)
{
    return (uint32_t)(fraction * COLOR_ONE);
}

// Interpolates from `a` to `b` as `fraction` goes from 0 to COLOR_ONE. Each product handles two channels.
static inline uint32_t mix_colors(uint32_t a, uint32_t b, uint32_t fraction)
{
    const uint32_t two_channels = 0x00ff00ff, rest = COLOR_ONE - fraction;
    const uint32_t red_blue = (a & two_channels) * rest + (b & two_channels) * fraction;
    const uint32_t green_alpha = ((a >> 8) & two_channels) * rest + ((b >> 8) & two_channels) * fraction;
    return ((red_blue >> 8) & two_channels) | (green_alpha & ~two_channels);
}

// Brightens a colour by a `glow` from 0 to COLOR_ONE. The strongest channel saturates first, so the colour
// tends toward white, as bright light does.
static inline uint32_t add_glow(uint32_t color, uint32_t glow)
{
    uint32_t lit = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const uint32_t channel = (color >> shift) & UINT8_MAX;
        lit |= min_u(channel + (channel + GLOW_BIAS) * glow / GLOW_DIVISOR, UINT8_MAX) << shift;
    }
    return lit;
}
