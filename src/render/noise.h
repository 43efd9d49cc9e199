// The textures that give flames their tongues and clouds their billows.
#pragma once

#include "base/lanes.h"

enum {
    NOISE_SIZE = 128 // samples, after which a texture repeats
};

// Values are from 0 to 1. Each row ends with a copy of its start, so that a load may begin anywhere.
typedef struct texture {
    float rows[NOISE_SIZE][NOISE_SIZE + LANES];
} texture;

typedef struct noise {
    texture tongues, billows;
} noise;

void sl_noise_fill(noise *noise);

LANE_FUNCTION f32x8 texture_lanes(const texture *texture, int32_t x, int32_t y)
{
    return load8(&texture->rows[y & (NOISE_SIZE - 1)][x & (NOISE_SIZE - 1)]);
}
