// Defines the pens and their textures. The colours and sizes were chosen by eye. Textures use only a few
// levels of brightness, which looks like pixel art and keeps the files small.
#include "pens.h"

static const uint32_t SAND_BANDS[] = {0xf0d08a, 0xe8b060, 0xf6e4b4, 0xdc8c50};

static uint32_t wood_grain(uint32_t color, int x, int y)
{
    return scale_color(color, 0.9F + 0.3F * quantize(white_noise((x + 3 * y) / 9, y / 2), 3));
}

static uint32_t speckle(uint32_t color, int x, int y)
{
    return scale_color(color, 0.8F + 0.6F * quantize(white_noise(x, y), 3));
}

static uint32_t molten(uint32_t color, int x, int y)
{
    return lerp_color(color, 0xffd040,
                      quantize(fmaxf(0.8F - 2 * fabsf(perlin_noise((float)x, 2.5F * (float)y, 34)), 0), 4));
}

static uint32_t bricks(uint32_t color, int x, int y)
{
    const int course = y / 8, along = x + course % 2 * 8;
    const float face = 0.9F + 0.25F * quantize(white_noise(along / 16, course), 4) + (y % 8 == 1 ? 0.15F : 0);
    return scale_color(color, y % 8 == 0 || along % 16 == 0 ? 0.6F : face);
}

static uint32_t sand_bands(uint32_t color, int x, int y)
{
    (void)color;
    const int band = (int)((float)y + 3 * perlin_noise((float)x, (float)y, 50) + 8) / 11;
    return scale_color(SAND_BANDS[band % (int)LENGTH_OF(SAND_BANDS)], white_noise(x, y) < 0.2F ? 0.9F : 1);
}

const pen TIMBER = {SILT_WOOD, 0xa06e3c, .texture = wood_grain};
const pen IRON = {SILT_STEEL, .color = 0x66788f};
const pen GLASS = {SILT_GLASS, .color = 0x96d8e0};
const pen WATER = {SILT_WATER, 0x3278dc, .only_air = true};
const pen LAVA = {SILT_LAVA, 0xf0500f, molten, true};
const pen OIL = {SILT_OIL, 0x5c4a22, .only_air = true};
const pen GRAVEL = {SILT_GRAVEL, 0xd8a838, speckle, true};
const pen GUNPOWDER = {SILT_GUNPOWDER, 0x46424c, .texture = speckle};
const pen MASONRY = {SILT_STONE, 0xa8a49c, .texture = bricks};
const pen BANDED_SAND = {SILT_SAND, 0, sand_bands, true};
