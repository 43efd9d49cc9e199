// Scales and mixes colours, one channel at a time.
#include "common/color.h"

#include <math.h>

static uint32_t mix(uint32_t a, float a_weight, uint32_t b, float b_weight)
{
    uint32_t color = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const float channel = (float)(a >> shift & 0xff) * a_weight + (float)(b >> shift & 0xff) * b_weight;
        color |= (uint32_t)fminf(fmaxf(channel, 0), 0xff) << shift;
    }
    return color;
}

uint32_t scale_color(uint32_t color, float brightness)
{
    return mix(color, brightness, 0, 0);
}

uint32_t lerp_color(uint32_t from, uint32_t to, float fraction)
{
    return mix(from, 1 - fraction, to, fraction);
}

uint32_t sample_gradient(const uint32_t *colors, uint32_t count, float fraction)
{
    const float position = fminf(fmaxf(fraction, 0), 1) * (float)(count - 1);
    const uint32_t first = (uint32_t)position;
    return first + 1 < count ? lerp_color(colors[first], colors[first + 1], position - (float)first)
                             : colors[first];
}
