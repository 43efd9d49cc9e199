#include "terrain/page.h"

#include "base/lanes.h"

uint64_t sl_bit_plane(const uint8_t bytes[TILE], int plane)
{
    uint64_t bits = 0;
    for (int32_t x = 0; x < TILE; x += 8) {
        uint64_t eight;
        memcpy(&eight, bytes + x, sizeof eight);
        bits |= ((eight >> plane & UINT64_C(0x0101010101010101)) * UINT64_C(0x0102040810204080)) >> 56 << x;
    }
    return bits;
}

uint64_t sl_summarize(const uint64_t rows[TILE])
{
    uint64_t summary = 0;
    for (int32_t top = 0; top < TILE; top += SUBCELL) {
        uint64_t any = 0;
        for (int32_t y = top; y < top + SUBCELL; y++)
            any |= rows[y];
        summary |= (uint64_t)nonzero_bytes(any) << top;
    }
    return summary;
}

void sl_page_derive_row(page *page, int32_t y, const uint8_t kinds[SILT_MAX_MATERIALS])
{
    uint8_t memberships[TILE];
    for (int32_t x = 0; x < TILE; x++) {
        const pixel value = pixel_in(page->cells, x, y);
        memberships[x] = (uint8_t)pixel_masks(value.look, kinds[value.material]);
    }
    for (int mask = 0; mask < MASK_COUNT; mask++)
        page->masks[mask][y] = sl_bit_plane(memberships, mask);
}

void sl_page_summarize(page *page)
{
    for (int mask = 0; mask < MASK_COUNT; mask++)
        page->summary[mask] = sl_summarize(page->masks[mask]);
}

void sl_page_copy(page *to, const page *from)
{
    memcpy(to->masks, from->masks, sizeof to->masks);
    memcpy(to->summary, from->summary, sizeof to->summary);
    memcpy(to->cells, from->cells, PAGE_PIXEL_BYTES);
    to->hashed = from->hashed;
    to->hash = from->hash;
}

bool sl_page_is_uniform(const page *page)
{
    // Bytes that equal their own copy, shifted by one item, are that item repeated.
    const subcell *cells = page->cells;
    return memcmp(cells->material, cells->material + 1, sizeof cells->material - 1) == 0 &&
           memcmp(cells->look, cells->look + 1, sizeof cells->look - sizeof *cells->look) == 0 &&
           memcmp(cells, cells + 1, PAGE_PIXEL_BYTES - sizeof *cells) == 0;
}

static void page_free(heap *heap, page *page)
{
    sl_free(heap, page->cells, PAGE_PIXEL_BYTES);
    sl_free(heap, page, sizeof *page);
}

page *sl_page_create(page_pool *pool)
{
    page *page = pool->count > 0 ? pool->spares[--pool->count] : NULL;
    if (!page) {
        page = sl_alloc(pool->heap, sizeof *page);
        if (!page)
            return NULL;
        page->cells = sl_alloc(pool->heap, PAGE_PIXEL_BYTES);
        if (!page->cells) {
            page_free(pool->heap, page);
            return NULL;
        }
    }
    page->refs = 1;
    page->hashed = false;
    return page;
}

void sl_page_release(page_pool *pool, page *page)
{
    if (!page || --page->refs > 0)
        return;
    if (pool->count < COUNT_OF(pool->spares))
        pool->spares[pool->count++] = page;
    else
        page_free(pool->heap, page);
}

void sl_page_pool_empty(page_pool *pool)
{
    while (pool->count > 0)
        page_free(pool->heap, pool->spares[--pool->count]);
}
