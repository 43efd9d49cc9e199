// The picture that silt_draw is filling. Colours here are in memory order: red in the low byte.
#pragma once

#include "world/world.h"

#include <string.h>

enum {
    STRIP_ROWS = 32
};

typedef struct canvas {
    const silt_world *world;
    silt_view view;
    uint8_t *rgba;
    size_t pitch;
    const int32_t *columns;           // the world's x under each column of the picture
    bool special[SILT_MAX_MATERIALS]; // not drawn just as it is stored
    index_array binned, bin_ends;     // the particles in view, by strip
} canvas;

// One block's rows.
typedef struct strip {
    const canvas *canvas;
    box part;                 // of the picture
    box pixels;               // of the world
    int32_t rows[STRIP_ROWS]; // the world's y under each
} strip;

// Gives false if memory runs out.
bool sl_bin_particles(canvas *canvas, heap *heap, uint32_t strips);
void sl_draw_particles(const strip *strip, uint32_t index);
void sl_draw_joints(const strip *strip);

// The world pixel under the middle of a picture pixel, along one axis. Far ones all count as just outside.
static inline int32_t pixel_under(double origin, float zoom, int32_t index)
{
    const double place = floor(origin + (index + 0.5) / (double)zoom);
    return place < -1 ? -1 : place > SILT_MAX_WORLD_SIZE ? SILT_MAX_WORLD_SIZE : (int32_t)place;
}

// The picture pixels within `reach` of a point in the picture.
static inline box box_about(vec at, float reach)
{
    return (box){floor_i(at.x - reach), floor_i(at.y - reach), floor_i(at.x + reach) + 1,
                 floor_i(at.y + reach) + 1};
}

static inline vec canvas_point(const canvas *canvas, position at)
{
    const silt_point point = position_to_point(at);
    return (vec){(float)(point.x - canvas->view.origin.x) * canvas->view.zoom,
                 (float)(point.y - canvas->view.origin.y) * canvas->view.zoom};
}

static inline uint8_t *row_at(const canvas *canvas, int32_t y)
{
    return canvas->rgba + (size_t)y * canvas->pitch;
}

static inline void put_color(const canvas *canvas, int32_t x, int32_t y, uint32_t color)
{
    memcpy(row_at(canvas, y) + (size_t)x * 4, &color, sizeof color);
}

// `fraction` is that of `b`, from 0 to 256.
static inline uint32_t mix_colors(uint32_t a, uint32_t b, uint32_t fraction)
{
    const uint32_t even = ((a & 0xff00ff) * (256 - fraction) + (b & 0xff00ff) * fraction) >> 8 & 0xff00ff;
    const uint32_t odd =
        ((a >> 8 & 0xff00ff) * (256 - fraction) + (b >> 8 & 0xff00ff) * fraction) & 0xff00ff00;
    return even | odd;
}

static inline void blend_color(const canvas *canvas, int32_t x, int32_t y, uint32_t color, uint32_t opacity)
{
    uint32_t under;
    memcpy(&under, row_at(canvas, y) + (size_t)x * 4, sizeof under);
    put_color(canvas, x, y, mix_colors(under, color | 0xff000000, opacity));
}

// Adds up to 256/256 of a colour to itself, as light does: the weaker channels catch up with the strongest.
static inline uint32_t glowing(uint32_t color, uint32_t glow)
{
    uint32_t lit = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const uint32_t channel = color >> shift & 0xff;
        lit |= min_u(channel + (channel + 24) * glow / 384, 255) << shift;
    }
    return lit;
}
