// Repeatable noise, for generated scenery and for scattering bodies.
#pragma once

#include <math.h>

// Hashes two integers to a number from 0 to 1. Neighbouring inputs give unrelated results.
float white_noise(int x, int y);

// Returns Perlin noise from about -1 to 1, with features about `size` px wide.
float perlin_noise(float x, float y, float size);

// Rounds `value` down to a multiple of 1 / `steps`.
static inline float quantize(float value, float steps)
{
    return floorf(value * steps) / steps;
}
