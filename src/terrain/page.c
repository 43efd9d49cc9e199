#include "terrain/page.h"

#include "base/digest.h"

#include <string.h>

void sl_page_derive_row(page *page, int32_t y, const uint8_t kinds[SILT_MAX_MATERIALS])
{
    uint8_t memberships[TILE];
    for (int32_t x = 0; x < TILE; x++) {
        const pixel value = pixel_in(page->cells, x, y);
        memberships[x] = (uint8_t)pixel_masks(value.packed_color, kinds[value.material]);
    }
    for (int mask = 0; mask < MASK_COUNT; mask++)
        page->masks[mask][y] = sl_bit_plane(memberships, mask);
}

void sl_page_summarize(page *page)
{
    for (int mask = 0; mask < MASK_COUNT; mask++)
        page->summary[mask] = sl_summarize(page->masks[mask]);
}

const subcell *sl_page_cells(const page *page, subcell scratch[TILE])
{
    if (page->cells)
        return page->cells;
    for (int32_t i = 0; i < TILE; i++)
        sl_unpack_subcell(page->packed, i, &scratch[i]);
    return scratch;
}

void sl_page_copy(page *to, const page *from)
{
    memcpy(to->masks, from->masks, PAGE_MASK_BYTES);
    memcpy(to->summary, from->summary, sizeof to->summary);
    if (from->cells)
        memcpy(to->cells, from->cells, PAGE_PIXEL_BYTES);
    else
        sl_page_cells(from, to->cells);
    to->hashed = from->hashed;
    atomic_store_explicit(&to->materials, 0, memory_order_relaxed);
    to->hash = from->hash;
}

bool sl_page_is_uniform(const page *page)
{
    const subcell *cells = page->cells;
    if (!cells)
        return page->packed->colors == 1;
    // Bytes that equal their own copy, shifted by one item, are that item repeated.
    return memcmp(cells->material, cells->material + 1, sizeof cells->material - 1) == 0 &&
           memcmp(cells->packed_color, cells->packed_color + 1,
                  sizeof cells->packed_color - sizeof *cells->packed_color) == 0 &&
           memcmp(cells, cells + 1, PAGE_PIXEL_BYTES - sizeof *cells) == 0;
}

bool sl_page_is_air(const page *page)
{
    if (page->summary[MASK_SOLID] | page->summary[MASK_OPAQUE] | page->summary[MASK_LOOSE])
        return false;
    if (!page->cells)
        return sl_page_is_uniform(page) && page_pixel(page, 0, 0).material == SILT_AIR;
    uint8_t any = SILT_AIR;
    for (int32_t c = 0; c < TILE; c++)
        for (size_t i = 0; i < sizeof page->cells->material; i++)
            any |= page->cells[c].material[i];
    return any == SILT_AIR;
}

uint64_t sl_page_digest(const page *page)
{
    subcell scratch[TILE];
    return sl_digest(0, sl_page_cells(page, scratch), PAGE_PIXEL_BYTES);
}

static uint64_t subcell_materials(const subcell *subcell)
{
    uint64_t materials = 0, last_row = 0;
    for (size_t y = 0; y < SUBCELL; y++) {
        uint64_t row;
        memcpy(&row, &subcell->material[y * SUBCELL], sizeof row);
        for (size_t x = 0; x < SUBCELL && (y == 0 || row != last_row); x++)
            materials |= material_bit(subcell->material[y * SUBCELL + x]);
        last_row = row;
    }
    return materials;
}

// Threads that ask at once all store the same set.
uint64_t sl_page_materials(const page *page)
{
    uint64_t materials = atomic_load_explicit(&page->materials, memory_order_relaxed);
    if (materials)
        return materials;
    for (int32_t index = 0; index < TILE; index++) {
        subcell scratch;
        materials |= subcell_materials(page_subcell(page, index, &scratch));
    }
    atomic_store_explicit(&((struct page *)page)->materials, materials, memory_order_relaxed);
    return materials;
}
