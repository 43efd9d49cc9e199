// Textures, strata and baked light. Every shade is one of a few steps, which reads as pixel art and keeps
// the files small.
#include "scenery.h"

#include <stdlib.h>

enum {
    TURF_DEPTH = 5,
    SOIL_DEPTH = 34,
    SHADOW_DEPTH = 40 // px from the air at which the ground is darkest
};

static const uint32_t STRATA[] = {0xa8683c, 0xc08850, 0x96583c, 0x7c5a58, 0x646482,
                                  0x54688c, 0x485478, 0x504670, 0x4a385c};
static const uint32_t SAND_BANDS[] = {0xf0d08a, 0xe8b060, 0xf6e4b4, 0xdc8c50};
static const uint32_t SHADOW = 0x1c1628, SKYLIGHT = 0xffeccc;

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
const pen WATER = {SILT_WATER, 0x3278dc, .behind = true};
const pen LAVA = {SILT_LAVA, 0xf0500f, molten, true};
const pen OIL = {SILT_OIL, 0x5c4a22, .behind = true};
const pen GRAVEL = {SILT_GRAVEL, 0xd8a838, speckle, true};
const pen GUNPOWDER = {SILT_GUNPOWDER, 0x46424c, .texture = speckle};
const pen MASONRY = {SILT_STONE, 0xa8a49c, .texture = bricks};
const pen BANDED_SAND = {SILT_SAND, 0, sand_bands, true};

static dot rock_at(int x, int y, float top, float depth)
{
    const cobble stone = cobble_at(x, y, 30, NO_PERIOD);
    const float level = stone.centre.y + 34 * perlin_noise(stone.centre.x, stone.centre.y / 2, 260) - top;
    const int count = LENGTH_OF(STRATA);
    const float stratum = level / (depth - top) * (float)count;
    const uint32_t color = STRATA[(int)fminf(fmaxf(stratum, 0), (float)count - 1)];
    return (dot){scale_color(color, cobble_brightness(stone, y)), SILT_STONE};
}

static dot soil_at(int x, int y)
{
    const cobble pebble = cobble_at(x, y, 13, NO_PERIOD);
    if (pebble.tone > 0.84F && pebble.inset > 1.3F)
        return (dot){(float)y < pebble.centre.y ? 0xa08870 : 0x80695a, SILT_DIRT};
    return (dot){perlin_noise((float)x, 3 * (float)y, 24) > 0.2F ? 0x6e4630 : 0x5e3a2a, SILT_DIRT};
}

static float height_at(const vec2 *skyline, int count, float x)
{
    int i = 0;
    while (i + 2 < count && x >= skyline[i + 1].x)
        i++;
    const float t = (x - skyline[i].x) / (skyline[i + 1].x - skyline[i].x);
    // Half eased: the bends are round, yet no ledge on a slope is flat enough to hold a ball.
    return skyline[i].y + (skyline[i + 1].y - skyline[i].y) * (t + t * t * (3 - 2 * t)) / 2;
}

void draw_ground(sheet *sheet, const vec2 *skyline, int count, float depth)
{
    for (int x = 0; x < sheet->width; x++) {
        const float top = height_at(skyline, count, (float)x);
        const float turf = TURF_DEPTH + 4 * white_noise(x / 2, 0),
                    soil = SOIL_DEPTH + 12 * perlin_noise((float)x, 0, 60);
        for (int y = (int)top; y < sheet->height; y++) {
            const float below = (float)y - top;
            if (below < turf)
                *sheet_at(sheet, x, y) = (dot){below < 3 ? 0x6cb848 : 0x3f8a40, SILT_DIRT};
            else
                *sheet_at(sheet, x, y) =
                    below < soil ? soil_at(x, y) : rock_at(x, y, skyline[0].y + SOIL_DEPTH, depth);
        }
    }
}

// One pass of a chamfer distance transform, from the top left (1) or the bottom right (-1).
static void spread_distances(const sheet *sheet, float *distances, int direction)
{
    const int area = sheet->width * sheet->height;
    for (int i = direction > 0 ? 0 : area - 1; i >= 0 && i < area; i += direction) {
        const int x = i % sheet->width, y = i / sheet->width;
        const int neighbours[][2] = {
            {x - direction, y}, {x - 1, y - direction}, {x, y - direction}, {x + 1, y - direction}};
        for (int n = 0; n < (int)LENGTH_OF(neighbours); n++)
            if (sheet_at(sheet, neighbours[n][0], neighbours[n][1]))
                distances[i] =
                    fminf(distances[i], distances[neighbours[n][1] * sheet->width + neighbours[n][0]] +
                                            (n % 2 ? (float)M_SQRT2 : 1));
    }
}

void model_ground(sheet *sheet)
{
    const int area = sheet->width * sheet->height;
    float *distances = calloc((size_t)area, sizeof *distances);
    if (!distances)
        abort();
    for (int i = 0; i < area; i++)
        distances[i] = sheet->dots[i].material == SILT_AIR ? 0 : SHADOW_DEPTH;
    spread_distances(sheet, distances, 1);
    spread_distances(sheet, distances, -1);
    for (int i = 0; i < area; i++) {
        const int x = i % sheet->width, y = i / sheet->width;
        uint32_t *color = &sheet->dots[i].color;
        if (distances[i] < 2.5F)
            *color = lerp_color(*color, SKYLIGHT, sheet_is(sheet, x, y - 3, SILT_AIR) ? 0.3F : 0.1F);
        else
            *color = lerp_color(*color, SHADOW, 0.5F * quantize(sqrtf(distances[i] / SHADOW_DEPTH), 4));
    }
    free(distances);
}

static uint32_t lit(uint32_t surface, uint32_t light, float strength)
{
    uint32_t color = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const float own = (float)(surface >> shift & 0xff), share = (float)(light >> shift & 0xff) / 0xff;
        color |= (uint32_t)fminf(own + strength * (share * (own + 70) - own / 4), 0xff) << shift;
    }
    return color;
}

void shine(sheet *sheet, vec2 at, vec2 radii, uint32_t color)
{
    for (int y = (int)(at.y - radii.y); y < (int)(at.y + radii.y); y++) {
        for (int x = (int)(at.x - radii.x); x < (int)(at.x + radii.x); x++) {
            const float nearness = 1 - hypotf(((float)x - at.x) / radii.x, ((float)y - at.y) / radii.y);
            dot *dot = sheet_at(sheet, x, y);
            if (dot && nearness > 0 && (dot->material == SILT_STONE || dot->material == SILT_DIRT))
                dot->color = lit(dot->color, color, 1.3F * quantize(nearness, 7));
        }
    }
}
