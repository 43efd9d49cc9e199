// White noise from an integer hash, and Perlin noise from stb_perlin.
#include "common/noise.h"

#include <stdint.h>

#define STB_PERLIN_IMPLEMENTATION
#if __has_include(<stb/stb_perlin.h>)
#include <stb/stb_perlin.h>
#else
#include <stb_perlin.h>
#endif

// Perlin noise uses only about two thirds of its range, so it is scaled up.
static const float PERLIN_GAIN = 1.5F;
// Perlin noise is zero at whole coordinates, so the plane is taken between two of them.
static const float PERLIN_Z = 0.37F;

float white_noise(int x, int y)
{
    uint32_t bits = (uint32_t)x * 0x9e3779b1U + (uint32_t)y * 0x85ebca77U + 1;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    bits = (bits ^ bits >> 13) * 0x297a2d39U;
    return (float)(bits >> 8) / (float)(1 << 24);
}

float perlin_noise(float x, float y, float size)
{
    return PERLIN_GAIN * stb_perlin_noise3(x / size, y / size, PERLIN_Z, 0, 0, 0);
}
