// A tile's pixels split into layers of bytes, which compress well. There is one layer of indices if a palette
// can hold all the pixels, and otherwise one layer for each of a pixel's five bytes.
#pragma once

#include "terrain/pixel.h"

enum {
    TILE_AREA = TILE * TILE,
    SUBCELL_AREA = SUBCELL * SUBCELL,
    MAX_COLORS = 256, // so that an index is one byte
    PIXEL_BYTES = 5
};

// A tile's pixels, sub-cell by sub-cell. Snapshots store this too.
typedef struct layers {
    uint32_t colors; // in the palette. With none, the layers are R, G, B, flags and material.
    pixel palette[MAX_COLORS];
    uint8_t bytes[PIXEL_BYTES][TILE_AREA];
} layers;

static inline uint32_t layer_count(uint32_t colors)
{
    return colors > 0 ? 1 : PIXEL_BYTES;
}

void sl_layers_split(layers *layers, const subcell cells[TILE]);
void sl_layers_join(const layers *layers, subcell cells[TILE]);

// The pixel whose layers are `stride` bytes apart. `palette` is null if there is none.
static inline pixel join_pixel(const pixel *palette, const uint8_t *bytes, size_t stride)
{
    if (palette)
        return palette[*bytes];
    return (pixel){bytes[0] | bytes[stride] << 8 | bytes[2 * stride] << 16 |
                       (uint32_t)bytes[3 * stride] << 24,
                   bytes[4 * stride]};
}

static inline void join_subcell(const pixel *palette, const uint8_t *bytes, size_t stride, subcell *cell)
{
    for (int32_t i = 0; i < SUBCELL_AREA; i++) {
        const pixel value = join_pixel(palette, bytes + i, stride);
        cell->packed_color[i] = value.packed_color;
        cell->material[i] = (uint8_t)value.material;
    }
}
