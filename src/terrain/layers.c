#include "terrain/layers.h"

#include <string.h>

enum {
    PALETTE_SLOT_BITS = 10, // a table four times the palette keeps probes short
    PALETTE_SLOTS = 1 << PALETTE_SLOT_BITS
};

// Finds or adds a pixel in the palette. `slots` holds indices plus one. Returns false if the palette is full.
static bool find_color(layers *layers, uint16_t slots[PALETTE_SLOTS], pixel value, uint8_t *index)
{
    uint32_t slot =
        (value.packed_color + value.material * 0x85ebca6bU) * 0x9e3779b1U >> (32 - PALETTE_SLOT_BITS);
    while (slots[slot] && !pixel_equal(layers->palette[slots[slot] - 1], value))
        slot = (slot + 1) % PALETTE_SLOTS;
    if (!slots[slot]) {
        if (layers->colors == MAX_COLORS)
            return false;
        layers->palette[layers->colors++] = value;
        slots[slot] = (uint16_t)layers->colors;
    }
    *index = (uint8_t)(slots[slot] - 1);
    return true;
}

static bool split_by_palette(layers *layers, const subcell cells[TILE])
{
    uint16_t slots[PALETTE_SLOTS] = {0};
    layers->colors = 0;
    for (int32_t c = 0; c < TILE; c++)
        for (int32_t i = 0; i < SUBCELL_AREA; i++)
            if (!find_color(layers, slots, (pixel){cells[c].packed_color[i], cells[c].material[i]},
                            &layers->bytes[0][c * SUBCELL_AREA + i]))
                return false;
    return true;
}

void sl_layers_split(layers *layers, const subcell cells[TILE])
{
    if (split_by_palette(layers, cells))
        return;
    layers->colors = 0;
    for (size_t c = 0; c < TILE; c++) {
        for (size_t layer = 0; layer < sizeof *cells->packed_color; layer++)
            for (size_t i = 0; i < SUBCELL_AREA; i++)
                layers->bytes[layer][c * SUBCELL_AREA + i] = (uint8_t)(cells[c].packed_color[i] >> 8 * layer);
        memcpy(&layers->bytes[PIXEL_BYTES - 1][c * SUBCELL_AREA], cells[c].material, SUBCELL_AREA);
    }
}

void sl_layers_join(const layers *layers, subcell cells[TILE])
{
    const uint8_t *bytes = (const uint8_t *)layers->bytes;
    for (size_t c = 0; c < TILE; c++)
        join_subcell(layers->colors ? layers->palette : NULL, bytes + c * SUBCELL_AREA, TILE_AREA, &cells[c]);
}
