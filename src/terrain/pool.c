#include "terrain/pool.h"

#include "terrain/pack.h"

#include <silt/world.h>

#include <string.h>

enum {
    // Room within the budget for the pages that will be unpacked next, so that they reuse the blocks of the
    // last that were packed.
    HEADROOM_BLOCKS = 32
};

void sl_page_pool_init(page_pool *pool, heap *heap)
{
    pool->heap = heap;
    pool->budget = SILT_NO_BUDGET;
    pool->step = 1;
    pool->plain.older = pool->plain.newer = &pool->plain;
    for (uint32_t full = 0; full < COUNT_OF(pool->even_masks); full++)
        EACH_BIT (mask, full)
            memset(pool->even_masks[full][mask], 0xff, sizeof pool->even_masks[full][mask]);
}

static void free_spares(page_pool *pool, uint64_t budget)
{
    while (pool->spare_count > 0 && pool->heap->bytes > budget)
        sl_free(pool->heap, pool->spares[--pool->spare_count], sizeof(page_block));
}

void sl_page_pool_empty(page_pool *pool)
{
    free_spares(pool, 0);
}

static void join_ring(page_pool *pool, page *page)
{
    page->older = pool->plain.older;
    page->newer = &pool->plain;
    page->older->newer = page->newer->older = page;
}

static void leave_ring(page *page)
{
    page->older->newer = page->newer;
    page->newer->older = page->older;
}

void sl_page_renew(page_pool *pool, page *page)
{
    leave_ring(page);
    join_ring(pool, page);
}

page *sl_page_create(page_pool *pool)
{
    page *page = sl_alloc(pool->heap, sizeof *page);
    if (!page)
        return NULL;
    page_block *block =
        pool->spare_count > 0 ? pool->spares[--pool->spare_count] : sl_alloc(pool->heap, sizeof *block);
    if (!block) {
        sl_free(pool->heap, page, sizeof *page);
        return NULL;
    }
    *page = page_in(block);
    page->refs = 1;
    join_ring(pool, page);
    pool->plain_count++;
    return page;
}

static void give_up_block(page_pool *pool, page *page)
{
    page_block *block = (page_block *)page->masks;
    if (pool->spare_count < COUNT_OF(pool->spares))
        pool->spares[pool->spare_count++] = block;
    else
        sl_free(pool->heap, block, sizeof *block);
    leave_ring(page);
    pool->plain_count--;
}

static void take_packing(page_pool *pool, page *page, packing *packed)
{
    page->cells = NULL;
    page->packed = packed;
    page->masks = packed->masks ? packed->masks : pool->even_masks[packed->full_masks];
    pool->packed_count++;
    pool->packed_bytes += packed->size;
}

page *sl_page_create_packed(page_pool *pool, const page *plain)
{
    page *page = sl_alloc(pool->heap, sizeof *page);
    packing *packed = page ? sl_pack(pool->heap, plain) : NULL;
    if (!packed) {
        sl_free(pool->heap, page, sizeof *page);
        return NULL;
    }
    *page = (struct page){.refs = 1};
    memcpy(page->summary, plain->summary, sizeof page->summary);
    take_packing(pool, page, packed);
    return page;
}

void sl_page_release(page_pool *pool, page *page)
{
    if (!page || --page->refs > 0)
        return;
    if (page->cells) {
        give_up_block(pool, page);
    } else {
        pool->packed_count--;
        pool->packed_bytes -= page->packed->size;
        sl_free(pool->heap, page->packed, page->packed->size);
    }
    sl_free(pool->heap, page, sizeof *page);
}

bool sl_page_pool_has_room(const page_pool *pool, uint64_t count)
{
    return pool->heap->bytes - pool->spare_count * sizeof(page_block) + count * sizeof(page_block) <=
           pool->budget;
}

void sl_page_pool_trim(page_pool *pool)
{
    const bool refused = pool->heap->refused;
    for (page *oldest = pool->plain.newer, *next;
         oldest != &pool->plain && !sl_page_pool_has_room(pool, HEADROOM_BLOCKS); oldest = next) {
        next = oldest->newer;
        if (oldest->needed_until >= pool->step)
            continue;
        packing *packed = sl_pack(pool->heap, oldest);
        if (!packed)
            break;
        give_up_block(pool, oldest);
        take_packing(pool, oldest, packed);
        free_spares(pool, pool->budget);
    }
    free_spares(pool, pool->budget);
    pool->heap->refused = refused; // a page that stays plain changes no result
}
