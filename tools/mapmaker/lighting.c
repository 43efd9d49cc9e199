// Bakes ambient occlusion and point lights. The strengths were chosen by eye.
#include "lighting.h"

#include <stdlib.h>

enum {
    SHADOW_DEPTH = 40 // px from the air at which the ground is darkest
};

static const float RIM_WIDTH = 2.5F; // px of the ground's edge that catch the sky's light
static const uint32_t SHADOW = 0x1c1628, SKYLIGHT = 0xffeccc;

// One pass of a chamfer distance transform, from the top left (1) or the bottom right (-1).
static void spread_distances(const canvas *canvas, float *distances, int direction)
{
    const int area = canvas->width * canvas->height;
    for (int i = direction > 0 ? 0 : area - 1; i >= 0 && i < area; i += direction) {
        const int x = i % canvas->width, y = i / canvas->width;
        const int neighbours[][2] = {
            {x - direction, y}, {x - 1, y - direction}, {x, y - direction}, {x + 1, y - direction}};
        for (int n = 0; n < (int)LENGTH_OF(neighbours); n++)
            if (canvas_at(canvas, neighbours[n][0], neighbours[n][1]))
                distances[i] =
                    fminf(distances[i], distances[neighbours[n][1] * canvas->width + neighbours[n][0]] +
                                            (n % 2 ? (float)M_SQRT2 : 1));
    }
}

void bake_ambient_light(canvas *canvas)
{
    const int area = canvas->width * canvas->height;
    float *distances = calloc((size_t)area, sizeof *distances);
    if (!distances)
        abort();
    for (int i = 0; i < area; i++)
        distances[i] = canvas->pixels[i].material == SILT_AIR ? 0 : SHADOW_DEPTH;
    spread_distances(canvas, distances, 1);
    spread_distances(canvas, distances, -1);
    for (int i = 0; i < area; i++) {
        const int x = i % canvas->width, y = i / canvas->width;
        uint32_t *color = &canvas->pixels[i].color;
        if (distances[i] < RIM_WIDTH)
            *color =
                lerp_color(*color, SKYLIGHT, canvas_has_material(canvas, x, y - 3, SILT_AIR) ? 0.3F : 0.1F);
        else
            *color = lerp_color(*color, SHADOW, 0.5F * quantize(sqrtf(distances[i] / SHADOW_DEPTH), 4));
    }
    free(distances);
}

static uint32_t add_light(uint32_t surface, uint32_t light, float strength)
{
    uint32_t color = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const float channel = (float)(surface >> shift & 0xff),
                    light_fraction = (float)(light >> shift & 0xff) / 0xff;
        color |= (uint32_t)fminf(channel + strength * (light_fraction * (channel + 70) - channel / 4), 0xff)
                 << shift;
    }
    return color;
}

void bake_point_light(canvas *canvas, vec2 at, vec2 radii, uint32_t color)
{
    for (int y = (int)(at.y - radii.y); y < (int)(at.y + radii.y); y++) {
        for (int x = (int)(at.x - radii.x); x < (int)(at.x + radii.x); x++) {
            const float falloff = 1 - hypotf(((float)x - at.x) / radii.x, ((float)y - at.y) / radii.y);
            map_pixel *pixel = canvas_at(canvas, x, y);
            if (pixel && falloff > 0 && (pixel->material == SILT_STONE || pixel->material == SILT_DIRT))
                pixel->color = add_light(pixel->color, color, 1.3F * quantize(falloff, 7));
        }
    }
}
