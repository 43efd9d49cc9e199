#include "terrain/pack.h"

#include <string.h>

enum {
    CELL_AREA = SUBCELL * SUBCELL,
    PALETTE_SLOT_BITS = 10, // a table four times the palette keeps probes short
    PALETTE_SLOTS = 1 << PALETTE_SLOT_BITS
};

#define EVERY_BYTE UINT64_C(0x0101010101010101)

// Finds or adds a pixel in the palette. `slots` holds indices plus one. False means that it is full.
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
        for (int32_t i = 0; i < CELL_AREA; i++)
            if (!find_color(layers, slots, (pixel){cells[c].packed_color[i], cells[c].material[i]},
                            &layers->bytes[0][c * CELL_AREA + i]))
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
            for (size_t i = 0; i < CELL_AREA; i++)
                layers->bytes[layer][c * CELL_AREA + i] = (uint8_t)(cells[c].packed_color[i] >> 8 * layer);
        memcpy(&layers->bytes[PIXEL_BYTES - 1][c * CELL_AREA], cells[c].material, CELL_AREA);
    }
}

// The pixel whose layers are `stride` bytes apart. `palette` is null if there is none.
static pixel join_pixel(const pixel *palette, const uint8_t *bytes, size_t stride)
{
    if (palette)
        return palette[*bytes];
    return (pixel){bytes[0] | bytes[stride] << 8 | bytes[2 * stride] << 16 |
                       (uint32_t)bytes[3 * stride] << 24,
                   bytes[4 * stride]};
}

static void join_subcell(const pixel *palette, const uint8_t *bytes, size_t stride, subcell *cell)
{
    for (int32_t i = 0; i < CELL_AREA; i++) {
        const pixel value = join_pixel(palette, bytes + i, stride);
        cell->packed_color[i] = value.packed_color;
        cell->material[i] = (uint8_t)value.material;
    }
}

void sl_layers_join(const layers *layers, subcell cells[TILE])
{
    const uint8_t *bytes = (const uint8_t *)layers->bytes;
    for (size_t c = 0; c < TILE; c++)
        join_subcell(layers->colors ? layers->palette : NULL, bytes + c * CELL_AREA, TILE_AREA, &cells[c]);
}

// Takes the least byte away from all, and says how many bits they then need.
static strip measure_strip(uint8_t bytes[CELL_AREA], uint32_t first_word)
{
    uint8_t min = UINT8_MAX, any = 0;
    for (int32_t i = 0; i < CELL_AREA; i++)
        min = bytes[i] < min ? bytes[i] : min;
    for (int32_t i = 0; i < CELL_AREA; i++) {
        bytes[i] -= min;
        any |= bytes[i];
    }
    return (strip){min, any ? (uint8_t)(highest_bit(any) + 1) : 0, (uint16_t)first_word};
}

static bool masks_are_even(const page *page, uint32_t *full_masks)
{
    uint64_t odd = 0;
    *full_masks = 0;
    for (int mask = 0; mask < MASK_COUNT; mask++) {
        const uint64_t expected = page->summary[mask] ? UINT64_MAX : 0;
        for (int32_t y = 0; y < TILE; y++)
            odd |= page->masks[mask][y] ^ expected;
        *full_masks |= (uint32_t)(expected & 1) << mask;
    }
    return !odd;
}

packing *sl_pack(heap *heap, const page *plain)
{
    layers layers;
    sl_layers_split(&layers, plain->cells);
    const size_t depth = layer_count(layers.colors), strip_count = depth * TILE;
    strip strips[PIXEL_BYTES * TILE];
    uint32_t word_count = 0, full_masks;
    for (size_t s = 0; s < strip_count; s++) {
        strips[s] = measure_strip(&layers.bytes[s % depth][s / depth * CELL_AREA], word_count);
        word_count += strips[s].bits;
    }

    const size_t mask_bytes = masks_are_even(plain, &full_masks) ? 0 : PAGE_MASK_BYTES;
    const size_t size = sizeof(packing) + strip_count * sizeof(strip) + word_count * sizeof(uint64_t) +
                        mask_bytes + layers.colors * sizeof(pixel);
    packing *packed = sl_alloc(heap, size);
    if (!packed)
        return NULL;
    uint64_t *words = (void *)&packed->strips[strip_count];
    void *masks = &words[word_count], *palette = (char *)masks + mask_bytes;
    *packed = (packing){(uint32_t)size, layers.colors, mask_bytes ? masks : NULL,
                        full_masks,     words,         layers.colors ? palette : NULL};
    memcpy(packed->strips, strips, strip_count * sizeof(strip));
    memcpy(masks, plain->masks, mask_bytes);
    memcpy(palette, layers.palette, layers.colors * sizeof(pixel));
    for (size_t s = 0; s < strip_count; s++)
        for (int plane = 0; plane < strips[s].bits; plane++)
            *words++ = sl_bit_plane(&layers.bytes[s % depth][s / depth * CELL_AREA], plane);
    return packed;
}

pixel sl_packed_pixel(const packing *packed, int32_t x, int32_t y)
{
    const size_t depth = layer_count(packed->colors);
    const strip *strips = &packed->strips[(size_t)subcell_index(x, y) * depth];
    uint8_t bytes[PIXEL_BYTES] = {0};
    for (size_t layer = 0; layer < depth; layer++) {
        uint64_t value = strips[layer].min;
        for (int plane = 0; plane < strips[layer].bits; plane++)
            value += (packed->words[strips[layer].first_word + plane] >> subcell_offset(x, y) & 1) << plane;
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

void sl_unpack_subcell(const packing *packed, int32_t index, subcell *cell)
{
    const size_t depth = layer_count(packed->colors);
    uint64_t rows[PIXEL_BYTES][SUBCELL] = {0};
    for (size_t layer = 0; layer < depth; layer++) {
        const strip strip = packed->strips[(size_t)index * depth + layer];
        for (int32_t y = 0; y < SUBCELL; y++) {
            rows[layer][y] = strip.min * EVERY_BYTE;
            for (int plane = 0; plane < strip.bits; plane++)
                rows[layer][y] += spread_bits(packed->words[strip.first_word + plane] >> y * SUBCELL)
                                  << plane;
        }
    }
    join_subcell(packed->palette, (const uint8_t *)rows, CELL_AREA, cell);
}
