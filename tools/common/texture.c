// Noise, stonework and colour arithmetic.
#include "common/texture.h"

#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_perlin.h>

float grain(int x, int y)
{
    uint32_t bits = (uint32_t)x * 0x9e3779b1U + (uint32_t)y * 0x85ebca77U + 1;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6dU;
    bits = (bits ^ bits >> 13) * 0x297a2d39U;
    return (float)(bits >> 8) / (float)(1 << 24);
}

float swell(float x, float y, float size)
{
    // Perlin noise keeps to about two thirds of its range, and is zero on whole coordinates.
    return 1.5F * stb_perlin_noise3(x / size, y / size, 0.37F, 0, 0, 0);
}

static uint32_t mix(uint32_t a, float a_weight, uint32_t b, float b_weight)
{
    uint32_t color = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const float channel = (float)(a >> shift & 0xff) * a_weight + (float)(b >> shift & 0xff) * b_weight;
        color |= (uint32_t)fminf(fmaxf(channel, 0), 0xff) << shift;
    }
    return color;
}

uint32_t shade(uint32_t color, float brightness)
{
    return mix(color, brightness, 0, 0);
}

uint32_t blend(uint32_t from, uint32_t to, float share)
{
    return mix(from, 1 - share, to, share);
}

uint32_t gradient(const uint32_t *colors, uint32_t count, float share)
{
    const float place = fminf(fmaxf(share, 0), 1) * (float)(count - 1);
    const uint32_t first = (uint32_t)place;
    return first + 1 < count ? blend(colors[first], colors[first + 1], place - (float)first) : colors[first];
}

static int wrapped(int cell, int period)
{
    return period == NO_PERIOD ? cell : (cell + period) % period;
}

cobble cobble_at(int x, int y, float size, int period)
{
    const spot p = {(float)x / size, (float)y * COBBLE_SQUASH / size};
    cobble nearest = {0};
    float least = INFINITY, second = INFINITY;
    for (int row = (int)p.y - 1; row <= (int)p.y + 1; row++) {
        for (int column = (int)p.x - 1; column <= (int)p.x + 1; column++) {
            const int u = wrapped(column, period), v = wrapped(row, period);
            const spot seed = {(float)column + grain(u, v), (float)row + grain(v + 999, u)};
            const float distance = hypotf(seed.x - p.x, seed.y - p.y);
            second = fminf(second, fmaxf(distance, least));
            if (distance < least)
                nearest = (cobble){{seed.x * size, seed.y * size / COBBLE_SQUASH}, .tone = grain(u + 77, v)};
            least = fminf(least, distance);
        }
    }
    nearest.inset = (second - least) * size / 2;
    return nearest;
}

float cobble_brightness(cobble stone, int y)
{
    if (stone.inset < 0.9F)
        return 0.66F;
    const float bevel = (float)y < stone.centre.y ? 0.14F : -0.12F;
    return 0.9F + 0.3F * stepped(stone.tone, 3) + (stone.inset < 2.6F ? bevel : 0);
}
