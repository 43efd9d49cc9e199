// The packed form of a page, in which any pixel can still be read on its own.
//
// A query therefore never unpacks a page. It takes no lock, allocates nothing and cannot fail.
//
// The pixels are first split into layers of bytes, as in layers.h. For each layer, a sub-cell stores its
// smallest byte, and the differences from that byte as bit planes. A plane is one word, with a bit for each
// of the 64 pixels.
#pragma once

#include "base/array.h"
#include "terrain/masks.h"

// One layer of one sub-cell.
typedef struct packed_layer {
    uint8_t min, bits; // the smallest byte, and the number of bit planes
    uint16_t first_word;
} packed_layer;

// A packed page is one allocation of `size` bytes, in which the arrays follow this header.
typedef struct packed_page {
    uint32_t size, colors;
    uint64_t (*masks)[TILE]; // null if every mask is all ones or all zeros
    uint32_t full_masks;     // a bit for each mask that is all ones, the others being all zeros
    const uint64_t *words;
    const pixel *palette;
    packed_layer packed_layers[]; // by sub-cell, then layer
} packed_page;

// Returns null if memory runs out. Workers may call it.
packed_page *sl_pack(heap *heap, const subcell cells[TILE], uint64_t (*masks)[TILE]);

// Reads the pixel at (x, y) of the tile.
pixel sl_packed_pixel(const packed_page *packed, int32_t x, int32_t y);

// Reads sub-cell `index`, counted row by row.
void sl_unpack_subcell(const packed_page *packed, int32_t index, subcell *cell);
