// The packed form of a page, in which any pixel can still be read on its own.
//
// So a query never unpacks a page: it takes no lock and no memory, and cannot fail or change what is held.
//
// The pixels are first split into layers of bytes: one of indices if a palette can hold them, else five. In
// each layer, a sub-cell stores its least byte and as many words as the rest need bits, one bit of each of
// its 64 pixels to a word.
#pragma once

#include "terrain/page.h"

enum {
    TILE_AREA = TILE * TILE,
    MAX_COLORS = 256,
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

// One layer of one sub-cell.
typedef struct strip {
    uint8_t min, bits;
    uint16_t first_word;
} strip;

// One allocation, with its arrays after it.
typedef struct packing {
    uint32_t size, colors;
    uint64_t (*masks)[TILE]; // null if `full_masks` says it all
    uint32_t full_masks;     // a bit for each mask that is all ones, the others being all zeros
    const uint64_t *words;
    const pixel *palette;
    strip strips[]; // by sub-cell, then layer
} packing;

// Null means no memory. Workers may call it.
packing *sl_pack(heap *heap, const page *plain);
