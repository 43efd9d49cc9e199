// Draws turf, soil and strata. The colours and sizes were chosen by eye.
#include "ground.h"

// Depths are in px.
enum {
    TURF_DEPTH = 5,
    SOIL_DEPTH = 34
};

static const uint32_t STRATA[] = {0xa8683c, 0xc08850, 0x96583c, 0x7c5a58, 0x646482,
                                  0x54688c, 0x485478, 0x504670, 0x4a385c};

static map_pixel rock_at(int x, int y, float top, float depth)
{
    const cobble stone = cobble_at(x, y, 30, NO_PERIOD);
    const float level = stone.centre.y + 34 * perlin_noise(stone.centre.x, stone.centre.y / 2, 260) - top;
    const int count = LENGTH_OF(STRATA);
    const float stratum = level / (depth - top) * (float)count;
    const uint32_t color = STRATA[(int)fminf(fmaxf(stratum, 0), (float)count - 1)];
    return (map_pixel){scale_color(color, cobble_brightness(stone, y)), SILT_STONE};
}

static map_pixel soil_at(int x, int y)
{
    const cobble pebble = cobble_at(x, y, 13, NO_PERIOD);
    if (pebble.tone > 0.84F && pebble.inset > 1.3F)
        return (map_pixel){(float)y < pebble.centre.y ? 0xa08870 : 0x80695a, SILT_DIRT};
    return (map_pixel){perlin_noise((float)x, 3 * (float)y, 24) > 0.2F ? 0x6e4630 : 0x5e3a2a, SILT_DIRT};
}

static float height_at(const vec2 *skyline, int count, float x)
{
    int i = 0;
    while (i + 2 < count && x >= skyline[i + 1].x)
        i++;
    const float t = (x - skyline[i].x) / (skyline[i + 1].x - skyline[i].x);
    // Average a straight line with a smoothstep, so that the bends are round but no ledge on a slope is flat
    // enough to hold a ball.
    return skyline[i].y + (skyline[i + 1].y - skyline[i].y) * (t + t * t * (3 - 2 * t)) / 2;
}

void draw_ground(canvas *canvas, const vec2 *skyline, int count, float depth)
{
    for (int x = 0; x < canvas->width; x++) {
        const float top = height_at(skyline, count, (float)x);
        const float turf = TURF_DEPTH + 4 * white_noise(x / 2, 0),
                    soil = SOIL_DEPTH + 12 * perlin_noise((float)x, 0, 60);
        for (int y = (int)top; y < canvas->height; y++) {
            const float below = (float)y - top;
            if (below < turf)
                *canvas_at(canvas, x, y) = (map_pixel){below < 3 ? 0x6cb848 : 0x3f8a40, SILT_DIRT};
            else
                *canvas_at(canvas, x, y) =
                    below < soil ? soil_at(x, y) : rock_at(x, y, skyline[0].y + SOIL_DEPTH, depth);
        }
    }
}
