// Pixels, and the page that stores the 64x64 of one tile.
//
// A page is 64 sub-cells of 8x8 pixels. A sub-cell is five cache lines in a row: four of colours and flags,
// and one of materials, so that a test of materials loads nothing else. Beside them the page keeps one bit
// per pixel for each question that is asked in bulk. Collision and rays read these masks and never the
// pixels.
//
// Pages are shared by count and copied on write. All air is one page, and so is all of a painted floor.
// Under a memory budget a page may be packed. Its masks are then read as before, and its pixels with the
// functions below.
#pragma once

#include "base/heap.h"
#include "base/maths.h"

#include <silt/material.h>

#include <stdalign.h>

enum {
    TILE = 64,
    TILE_SHIFT = 6,
    SUBCELL = 8
};

// A pixel's look is its R, G and B bytes, then four flags and four bits of state.
enum {
    PACKED_FLAGS_SHIFT = 24,
    PACKED_STATE_SHIFT = 28,
    PACKED_RGB = 0xffffff,
    PACKED_STATELESS = 0xfffffff,
    PACKED_SOLID = SILT_PIXEL_SOLID << PACKED_FLAGS_SHIFT,
    PACKED_TRANSPARENT = SILT_PIXEL_TRANSPARENT << PACKED_FLAGS_SHIFT,
    PACKED_DESTRUCTIBLE = SILT_PIXEL_DESTRUCTIBLE << PACKED_FLAGS_SHIFT,
    MAX_STATE = 15
};

// A pixel out of storage. Air is all zeros.
typedef struct pixel {
    uint32_t packed_color, material;
} pixel;

// The speed of a powder or a liquid, and the age of anything else.
static inline uint32_t packed_state(uint32_t packed_color)
{
    return packed_color >> PACKED_STATE_SHIFT;
}

static inline uint32_t packed_with_state(uint32_t packed_color, uint32_t state)
{
    return (packed_color & PACKED_STATELESS) | state << PACKED_STATE_SHIFT;
}

// Between 0xRRGGBB and a look's byte order, either way.
static inline uint32_t swap_red_blue(uint32_t color)
{
    return (color & 0xff) << 16 | (color & 0xff00) | (color >> 16 & 0xff);
}

static inline bool pixel_equal(pixel a, pixel b)
{
    return a.packed_color == b.packed_color && a.material == b.material;
}

typedef struct subcell {
    uint32_t packed_color[SUBCELL * SUBCELL];
    uint8_t material[SUBCELL * SUBCELL];
} subcell;

_Static_assert(sizeof(subcell) == (size_t)5 * SUBCELL * SUBCELL, "a pixel is 5 bytes");

typedef enum mask_kind {
    MASK_SOLID,  // bears bodies: the solid flag, unless the pixel is falling
    MASK_OPAQUE, // stops sight
    MASK_LOOSE,  // a powder, a liquid or a gas
    MASK_LIQUID,
    MASK_COUNT
} mask_kind;

typedef struct page {
    uint64_t (*masks)[TILE];      // by mask_kind, a word for each row; bit 0 is the leftmost pixel
    uint64_t summary[MASK_COUNT]; // a bit for each sub-cell that has any
    subcell *cells;               // null while it is packed
    struct packing *packed;
    uint32_t refs;
    bool hashed;
    uint64_t hash;
    struct page *older, *newer; // in the pool's ring of plain pages
    uint64_t needed_until;      // it stays plain until the pool's count of steps is past this
} page;

#define PAGE_MASK_BYTES (sizeof(uint64_t) * MASK_COUNT * TILE)
#define PAGE_PIXEL_BYTES (sizeof(subcell) * TILE)

// These take coordinates within the tile.

static inline int32_t subcell_index(int32_t x, int32_t y)
{
    return (y & ~7) + (x >> 3);
}

static inline subcell *subcell_at(subcell *cells, int32_t x, int32_t y)
{
    return &cells[subcell_index(x, y)];
}

static inline int32_t subcell_offset(int32_t x, int32_t y)
{
    return (y & 7) * SUBCELL + (x & 7);
}

static inline uint32_t material_in(subcell *cells, int32_t x, int32_t y)
{
    return subcell_at(cells, x, y)->material[subcell_offset(x, y)];
}

static inline uint32_t *packed_color_in(subcell *cells, int32_t x, int32_t y)
{
    return &subcell_at(cells, x, y)->packed_color[subcell_offset(x, y)];
}

static inline pixel pixel_in(subcell *cells, int32_t x, int32_t y)
{
    return (pixel){*packed_color_in(cells, x, y), material_in(cells, x, y)};
}

static inline void store_pixel(subcell *cells, int32_t x, int32_t y, pixel value)
{
    *packed_color_in(cells, x, y) = value.packed_color;
    subcell_at(cells, x, y)->material[subcell_offset(x, y)] = (uint8_t)value.material;
}

// Whoever has not made a page their own reads it through these, which work on any thread.

pixel sl_packed_pixel(const struct packing *packed, int32_t x, int32_t y);
void sl_unpack_subcell(const struct packing *packed, int32_t index, subcell *cell);

static inline pixel page_pixel(const page *page, int32_t x, int32_t y)
{
    return page->cells ? pixel_in(page->cells, x, y) : sl_packed_pixel(page->packed, x, y);
}

// Sub-cell `index`, counted row by row. A packed one is unpacked into `scratch`.
static inline const subcell *page_subcell(const page *page, int32_t index, subcell *scratch)
{
    if (page->cells)
        return &page->cells[index];
    sl_unpack_subcell(page->packed, index, scratch);
    return scratch;
}

// The same for all of them.
const subcell *sl_page_cells(const page *page, subcell scratch[TILE]);

// Bit m is set if the pixel belongs in mask m.
static inline uint32_t pixel_masks(uint32_t packed_color, uint32_t kind)
{
    const bool falling =
        (kind == SILT_KIND_POWDER || kind == SILT_KIND_LIQUID) && packed_state(packed_color) != 0;
    return (uint32_t)((packed_color & PACKED_SOLID) && !falling) << MASK_SOLID |
           (uint32_t)(kind != SILT_KIND_AIR && !(packed_color & PACKED_TRANSPARENT)) << MASK_OPAQUE |
           (uint32_t)(kind > SILT_KIND_SOLID) << MASK_LOOSE |
           (uint32_t)(kind == SILT_KIND_LIQUID) << MASK_LIQUID;
}

// The summary bits of the sub-cells that a box within the tile touches.
static inline uint64_t subcells_touching(box local)
{
    const uint64_t columns = bit_span(local.x0 >> 3, (local.x1 + 7) >> 3) * UINT64_C(0x0101010101010101);
    return columns & bit_span(local.y0 & ~7, (local.y1 + 7) & ~7);
}

// Gathers bit `plane` of 64 bytes into one word.
uint64_t sl_bit_plane(const uint8_t bytes[TILE], int plane);

// The summary of 64 rows of bits.
uint64_t sl_summarize(const uint64_t rows[TILE]);

void sl_page_derive_row(page *page, int32_t y, const uint8_t kinds[SILT_MAX_MATERIALS]);
void sl_page_summarize(page *page);

// `to` must be plain.
void sl_page_copy(page *to, const page *from);

bool sl_page_is_uniform(const page *page);
bool sl_page_is_air(const page *page);
uint64_t sl_page_digest(const page *page);
