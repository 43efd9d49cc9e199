#include "terrain/pack.h"

#include "terrain/layers.h"

#include <string.h>

#define EVERY_BYTE UINT64_C(0x0101010101010101)

// Subtracts the smallest byte from all of them, and measures how many bits the differences need.
static packed_layer measure_layer(uint8_t bytes[SUBCELL_AREA], uint32_t first_word)
{
    uint8_t min = UINT8_MAX, any = 0;
    for (int32_t i = 0; i < SUBCELL_AREA; i++)
        min = bytes[i] < min ? bytes[i] : min;
    for (int32_t i = 0; i < SUBCELL_AREA; i++) {
        bytes[i] -= min;
        any |= bytes[i];
    }
    return (packed_layer){min, any ? (uint8_t)(highest_bit(any) + 1) : 0, (uint16_t)first_word};
}

static bool masks_are_uniform(uint64_t (*masks)[TILE], uint32_t *full_masks)
{
    uint64_t differing = 0;
    *full_masks = 0;
    for (int mask = 0; mask < MASK_COUNT; mask++) {
        const uint64_t expected = masks[mask][0] ? UINT64_MAX : 0;
        for (int32_t y = 0; y < TILE; y++)
            differing |= masks[mask][y] ^ expected;
        *full_masks |= (uint32_t)(expected & 1) << mask;
    }
    return !differing;
}

packed_page *sl_pack(heap *heap, const subcell cells[TILE], uint64_t (*masks)[TILE])
{
    layers layers;
    sl_layers_split(&layers, cells);
    const size_t depth = layer_count(layers.colors), packed_layer_count = depth * TILE;
    packed_layer packed_layers[PIXEL_BYTES * TILE];
    uint32_t word_count = 0, full_masks;
    for (size_t s = 0; s < packed_layer_count; s++) {
        packed_layers[s] = measure_layer(&layers.bytes[s % depth][s / depth * SUBCELL_AREA], word_count);
        word_count += packed_layers[s].bits;
    }

    const size_t mask_bytes = masks_are_uniform(masks, &full_masks) ? 0 : PAGE_MASK_BYTES;
    const size_t size = sizeof(packed_page) + packed_layer_count * sizeof(packed_layer) +
                        word_count * sizeof(uint64_t) + mask_bytes + layers.colors * sizeof(pixel);
    packed_page *packed = sl_alloc(heap, size);
    if (!packed)
        return NULL;
    uint64_t *words = (void *)&packed->packed_layers[packed_layer_count];
    void *mask_copy = &words[word_count], *palette = (char *)mask_copy + mask_bytes;
    *packed = (packed_page){(uint32_t)size, layers.colors, mask_bytes ? mask_copy : NULL,
                            full_masks,     words,         layers.colors ? palette : NULL};
    memcpy(packed->packed_layers, packed_layers, packed_layer_count * sizeof(packed_layer));
    memcpy(mask_copy, masks, mask_bytes);
    memcpy(palette, layers.palette, layers.colors * sizeof(pixel));
    for (size_t s = 0; s < packed_layer_count; s++)
        for (int plane = 0; plane < packed_layers[s].bits; plane++)
            *words++ = sl_bit_plane(&layers.bytes[s % depth][s / depth * SUBCELL_AREA], plane);
    return packed;
}

pixel sl_packed_pixel(const packed_page *packed, int32_t x, int32_t y)
{
    const size_t depth = layer_count(packed->colors);
    const packed_layer *packed_layers = &packed->packed_layers[(size_t)subcell_index(x, y) * depth];
    uint8_t bytes[PIXEL_BYTES] = {0};
    for (size_t layer = 0; layer < depth; layer++) {
        uint64_t value = packed_layers[layer].min;
        for (int plane = 0; plane < packed_layers[layer].bits; plane++)
            value += (packed->words[packed_layers[layer].first_word + plane] >> subcell_offset(x, y) & 1)
                     << plane;
        bytes[layer] = (uint8_t)value;
    }
    return join_pixel(packed->palette, bytes, 1);
}

// Gives each of the low eight bits a byte of its own.
static uint64_t spread_bits(uint64_t bits)
{
    const uint64_t picked = (bits & 0xff) * EVERY_BYTE & UINT64_C(0x8040201008040201);
    return (picked + 0x7f * EVERY_BYTE) >> 7 & EVERY_BYTE;
}

void sl_unpack_subcell(const packed_page *packed, int32_t index, subcell *cell)
{
    const size_t depth = layer_count(packed->colors);
    uint64_t rows[PIXEL_BYTES][SUBCELL] = {0};
    for (size_t layer = 0; layer < depth; layer++) {
        const packed_layer packed_layer = packed->packed_layers[(size_t)index * depth + layer];
        for (int32_t y = 0; y < SUBCELL; y++) {
            rows[layer][y] = packed_layer.min * EVERY_BYTE;
            for (int plane = 0; plane < packed_layer.bits; plane++)
                rows[layer][y] += spread_bits(packed->words[packed_layer.first_word + plane] >> y * SUBCELL)
                                  << plane;
        }
    }
    join_subcell(packed->palette, (const uint8_t *)rows, SUBCELL_AREA, cell);
}
