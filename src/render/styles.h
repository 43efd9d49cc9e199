// How each material is drawn under a view's effects.
#pragma once

#include "render/color.h"
#include "terrain/materials.h"

// Bits of a style's `traits`. A pixel with none of them is simply copied.
enum {
    TRAIT_HIDDEN = 1,  // air, or a gas that is drawn from its field
    TRAIT_SHADED = 2,  // it glows or is translucent, and is shaded by itself
    TRAIT_WATER = 4,   // a liquid with a surface line and a depth
    TRAIT_SPARKS = 8,  // a few of its pixels show as sparks
    TRAIT_CHARS = 16,  // it smoulders
    TRAIT_GAS = 32,    // it adds to the field of gas
    TRAIT_FLAME = 64,  // a gas that glows
    TRAIT_SHINES = 128 // it adds to the field of light
};

typedef struct styles {
    uint8_t traits[SILT_MAX_MATERIALS];
    uint32_t deep_colors[SILT_MAX_MATERIALS]; // of a liquid far below its surface
    float colors[SILT_MAX_MATERIALS][4];      // 1, and then red, green and blue from 0 to 1
} styles;

void sl_styles_init(styles *styles, const materials *materials, uint32_t effects);
