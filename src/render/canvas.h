// The picture that is being drawn, and the mapping between its pixels and the world's.
#pragma once

#include "render/fields.h"
#include "render/styles.h"
#include "world/world.h"

#include <string.h>

enum {
    STRIP_ROWS =
        32, // The rows in one job's strip: few enough to stay in the cache while all layers are drawn.
    FULL_LIFE = MAX_STATE + 1 // The life left in a new pixel, in the units in which pixels store their age.
};

typedef struct canvas {
    const silt_world *world;
    silt_view view;
    uint8_t *rgba;
    size_t pitch;
    const int32_t *columns; // The world's x under each column of the picture.
    styles styles;
    fields fields;
} canvas;

// The rows of the picture that one job draws.
typedef struct strip {
    const canvas *canvas;
    box part;                 // The strip, in picture pixels.
    box pixels;               // The world's pixels that can affect it.
    int32_t rows[STRIP_ROWS]; // The world's y under each of its rows.
} strip;

// Returns the world pixel under the centre of picture pixel `index`, along one axis. The result is clamped to
// just outside the largest world, so that it fits an integer.
static inline int32_t world_pixel_under(double origin, float zoom, int32_t index)
{
    const double coordinate = floor(origin + (index + 0.5) / (double)zoom);
    if (coordinate < -1)
        return -1;
    return coordinate > SILT_MAX_WORLD_SIZE ? SILT_MAX_WORLD_SIZE : (int32_t)coordinate;
}

// The world's pixels under the picture, and under a margin of `margin` picture pixels around it.
static inline box canvas_pixels(const canvas *canvas, int32_t margin)
{
    const silt_view *view = &canvas->view;
    return (box){world_pixel_under(view->origin.x, view->zoom, -margin - 1),
                 world_pixel_under(view->origin.y, view->zoom, -margin - 1),
                 world_pixel_under(view->origin.x, view->zoom, view->width + margin) + 1,
                 world_pixel_under(view->origin.y, view->zoom, view->height + margin) + 1};
}

// The picture pixels within `reach` of a point in the picture.
static inline box canvas_box_around(vec at, float reach)
{
    return (box){floor_i(at.x - reach), floor_i(at.y - reach), floor_i(at.x + reach) + 1,
                 floor_i(at.y + reach) + 1};
}

// Converts a position in the world to a point in the picture.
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
    memcpy(row_at(canvas, y) + (size_t)x * BYTES_PER_PIXEL, &color, sizeof color);
}

static inline void blend_color(const canvas *canvas, int32_t x, int32_t y, uint32_t color, uint32_t opacity)
{
    uint32_t under;
    memcpy(&under, row_at(canvas, y) + (size_t)x * BYTES_PER_PIXEL, sizeof under);
    put_color(canvas, x, y, mix_colors(under, color | OPAQUE_ALPHA, opacity));
}

// Returns the end of the run of coordinates that lie in the same square of 2^`shift` px as the one at
// `first`.
static inline int32_t end_of_square(const int32_t *coordinates, int32_t first, int32_t count, int32_t shift)
{
    int32_t end = first + 1;
    while (end + LANES < count && coordinates[end + LANES - 1] >> shift == coordinates[first] >> shift)
        end += LANES;
    while (end < count && coordinates[end] >> shift == coordinates[first] >> shift)
        end++;
    return end;
}

static inline uint32_t pixel_life_left(pixel value, const silt_material *material)
{
    // Powders and liquids use their state for motion, so they have no stored age.
    const bool has_age =
        material->lifetime > 0 && material->kind != SILT_KIND_POWDER && material->kind != SILT_KIND_LIQUID;
    return has_age ? FULL_LIFE - packed_state(value.packed_color) : FULL_LIFE;
}
