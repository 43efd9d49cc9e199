// The packed form of a page, in which any pixel can still be read on its own.
//
// So a query never unpacks a page: it takes no lock and no memory, and cannot fail or change what is held.
//
// The pixels are first split into layers of bytes: one of indices if a palette can hold them, else five. In
// each layer, a sub-cell stores its least byte and as many words as the rest need bits, one bit of each of
// its 64 pixels to a word.
#pragma once

#include "base/array.h"
#include "terrain/masks.h"

// One layer of one sub-cell.
typedef struct packed_layer {
    uint8_t min, bits;
    uint16_t first_word;
} packed_layer;

// One allocation, with its arrays after it.
typedef struct packed_page {
    uint32_t size, colors;
    uint64_t (*masks)[TILE]; // null if `full_masks` says it all
    uint32_t full_masks;     // a bit for each mask that is all ones, the others being all zeros
    const uint64_t *words;
    const pixel *palette;
    packed_layer packed_layers[]; // by sub-cell, then layer
} packed_page;

// Null means no memory. Workers may call it.
packed_page *sl_pack(heap *heap, const subcell cells[TILE], uint64_t (*masks)[TILE]);

// Reads the pixel at (x, y) of the tile.
pixel sl_packed_pixel(const packed_page *packed, int32_t x, int32_t y);

// Reads sub-cell `index`, counted row by row.
void sl_unpack_subcell(const packed_page *packed, int32_t index, subcell *cell);
