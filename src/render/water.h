// The look of liquid: its depth, its surface line, and its tint on what lies in it.
#pragma once

#include "render/canvas.h"

// These are out of COLOR_ONE.
enum {
    SURFACE_GLOW = 230,
    SURFACE_WHITENESS = 50, // in the line at the surface
    WATER_OPACITY = 208     // over a game's own background
};

// Fills in the fields' `depth`, unless they have no liquid. Returns false if memory runs out.
bool sl_fill_depths(fields *fields);

// Returns how deep a pixel of the world would be if it were liquid, from 0 to COLOR_ONE.
static inline int32_t depth_at(const fields *fields, cell pixel)
{
    const int32_t side = 1 << LIQUID_SHIFT;
    const cell size = grid_size(fields, LIQUID_CELLS);
    // A cell's value is that of the middle of its bottom edge.
    const cell at = {(pixel.x >> fields->shift) - fields->tiles.x0 * TILE - side / 2,
                     (pixel.y >> fields->shift) - fields->tiles.y0 * TILE - side};
    if (!box_holds((box){0, 0, (size.x - 1) * side, (size.y - 1) * side}, at) || !fields->depth.at)
        return 0;
    const float *upper = &fields->depth.at[(at.y >> LIQUID_SHIFT) * size.x + (at.x >> LIQUID_SHIFT)],
                *lower = upper + size.x;
    const float across = (float)(at.x & (side - 1)) / (float)side,
                down = (float)(at.y & (side - 1)) / (float)side;
    const float top = upper[0] + (upper[1] - upper[0]) * across,
                bottom = lower[0] + (lower[1] - lower[0]) * across;
    return (int32_t)((top + (bottom - top) * down) * COLOR_ONE);
}

// Finds those depths at the middle of each cell along a row of a tile, and of one more cell on each side. The
// fields must have depths, and samples of one pixel.
LANE_FUNCTION void depths_along(const fields *fields, cell first, int32_t depths[LIQUID_CELLS + 2])
{
    const int32_t side = 1 << LIQUID_SHIFT, width = grid_size(fields, LIQUID_CELLS).x;
    const int32_t y = first.y - fields->tiles.y0 * TILE - side,
                  x = (first.x - fields->tiles.x0 * TILE) / side - 1;
    const float *upper = &fields->depth.at[y / side * width + x], *lower = upper + width;
    const float down = (float)(y % side) / (float)side;
    for (int32_t i = 0; i <= 2; i += 2)
        store8_i(&depths[i],
                 to_int((load8(upper + i) + (load8(lower + i) - load8(upper + i)) * down) * COLOR_ONE));
}

// Darkens the colour of a material by its depth, if it is drawn as water.
static inline uint32_t deepened(const canvas *canvas, uint32_t color, uint32_t material, cell at)
{
    return canvas->styles.traits[material] & TRAIT_WATER
               ? mix_colors(color, canvas->styles.deep_colors[material],
                            (uint32_t)depth_at(&canvas->fields, at))
               : color;
}

static inline uint32_t surface_color(uint32_t color)
{
    return mix_colors(add_glow(color, SURFACE_GLOW), COLOR_WHITE, SURFACE_WHITENESS);
}

static inline uint32_t liquid_opacity(const canvas *canvas, uint32_t material)
{
    const bool clear =
        canvas->styles.traits[material] & TRAIT_WATER && !(canvas->view.layers & SILT_DRAW_BACKGROUND);
    return clear ? WATER_OPACITY : COLOR_ONE;
}

// How liquid changes the colour of something that lies in it, from one row of the world down.
typedef struct tint {
    int32_t top;
    uint32_t color, strength; // The strength is 0 if it is dry.
} tint;

// Looks for liquid on each side of a box of the world's pixels.
tint sl_find_tint(const canvas *canvas, box pixels);

// `y` is a row of the world.
static inline uint32_t tinted(uint32_t color, tint tint, int32_t y)
{
    return tint.strength > 0 && y >= tint.top ? mix_colors(color, tint.color, tint.strength) : color;
}
