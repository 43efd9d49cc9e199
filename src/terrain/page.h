// The page, which stores the 64x64 pixels of one tile together with their masks.
//
// Pages are reference-counted and copied on write. All air is one page, and so is all of a painted floor.
// Under a memory budget a page may be packed; one that is not is called plain. The masks of both are read in
// the same way.
#pragma once

#include "terrain/pack.h"

#include <stdatomic.h>

typedef struct page {
    uint64_t (*masks)[TILE];      // by mask_kind, a word for each row; bit 0 is the leftmost pixel
    uint64_t summary[MASK_COUNT]; // a bit for each sub-cell that has any
    subcell *cells;               // null while it is packed
    packed_page *packed;
    uint32_t refs;
    bool hashed;
    uint64_t hash;
    _Atomic uint64_t materials; // see sl_page_materials; 0 until that is next called
    struct page *older, *newer; // in the store's ring of plain pages
    uint64_t needed_until;      // it stays plain until the store's count of steps is past this
} page;

#define PAGE_PIXEL_BYTES (sizeof(subcell) * TILE)

// These read a page whether it is plain or packed, on any thread.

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

// Returns all the sub-cells of a page. A packed page is unpacked into `scratch`.
const subcell *sl_page_cells(const page *page, subcell scratch[TILE]);

// A set of materials in one word, where those whose ids differ by a multiple of 64 share a bit.
static inline uint64_t material_bit(uint32_t material)
{
    return bit((int32_t)(material % 64));
}

// Returns the set of a page's materials, and remembers it until the page changes. Any thread may call this.
uint64_t sl_page_materials(const page *page);

// Recomputes row `y` of every mask from the pixels. Call sl_page_summarize after the last row.
void sl_page_derive_row(page *page, int32_t y, const uint8_t kinds[SILT_MAX_MATERIALS]);
void sl_page_summarize(page *page);

// `to` must be plain.
void sl_page_copy(page *to, const page *from);

// True if the page is one repeated pixel.
bool sl_page_is_uniform(const page *page);
bool sl_page_is_air(const page *page);
uint64_t sl_page_digest(const page *page);
