// Finds and shades the cells of a Voronoi pattern.
#include "common/cobbles.h"

#include "common/noise.h"

// The look of a stone, chosen by eye. Widths are in px, and the rest are factors of brightness.
static const float GAP_WIDTH = 0.9F, BEVEL_WIDTH = 2.6F;
static const float GAP_BRIGHTNESS = 0.66F, FACE_BRIGHTNESS = 0.9F, TONE_RANGE = 0.3F;
static const float TOP_BEVEL = 0.14F, BOTTOM_BEVEL = -0.12F;

enum {
    TONE_LEVELS = 3,
    // Arbitrary offsets that give each cell further, unrelated random numbers.
    SEED_Y_OFFSET = 999,
    TONE_OFFSET = 77
};

static int wrapped(int cell, int period)
{
    return period == NO_PERIOD ? cell : (cell + period) % period;
}

cobble cobble_at(int x, int y, float size, int period)
{
    const vec2 p = {(float)x / size, (float)y * COBBLE_SQUASH / size};
    cobble nearest = {0};
    float nearest_distance = INFINITY, second_distance = INFINITY;
    for (int row = (int)p.y - 1; row <= (int)p.y + 1; row++) {
        for (int column = (int)p.x - 1; column <= (int)p.x + 1; column++) {
            const int u = wrapped(column, period), v = wrapped(row, period);
            const vec2 seed = {(float)column + white_noise(u, v),
                               (float)row + white_noise(v + SEED_Y_OFFSET, u)};
            const float distance = hypotf(seed.x - p.x, seed.y - p.y);
            second_distance = fminf(second_distance, fmaxf(distance, nearest_distance));
            if (distance < nearest_distance)
                nearest = (cobble){{seed.x * size, seed.y * size / COBBLE_SQUASH},
                                   .tone = white_noise(u + TONE_OFFSET, v)};
            nearest_distance = fminf(nearest_distance, distance);
        }
    }
    nearest.inset = (second_distance - nearest_distance) * size / 2;
    return nearest;
}

float cobble_brightness(cobble stone, int y)
{
    if (stone.inset < GAP_WIDTH)
        return GAP_BRIGHTNESS;
    const float bevel = (float)y < stone.centre.y ? TOP_BEVEL : BOTTOM_BEVEL;
    return FACE_BRIGHTNESS + TONE_RANGE * quantize(stone.tone, TONE_LEVELS) +
           (stone.inset < BEVEL_WIDTH ? bevel : 0);
}
