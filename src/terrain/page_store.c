#include "terrain/page_store.h"

#include <silt/world.h>

#include <string.h>

enum {
    // Room within the budget for the pages that will be unpacked next, so that they reuse the blocks of the
    // last that were packed.
    RESERVED_BLOCKS = 32
};

void sl_page_store_init(page_store *store, heap *heap)
{
    store->heap = heap;
    store->budget = SILT_NO_BUDGET;
    store->step = 1;
    store->plain.older = store->plain.newer = &store->plain;
    for (uint32_t full = 0; full < COUNT_OF(store->uniform_masks); full++)
        EACH_BIT (mask, full)
            memset(store->uniform_masks[full][mask], 0xff, sizeof store->uniform_masks[full][mask]);
}

static void free_spares(page_store *store, uint64_t budget)
{
    while (store->spare_count > 0 && store->heap->bytes > budget)
        sl_free(store->heap, store->spares[--store->spare_count], sizeof(page_block));
}

void sl_page_store_free(page_store *store)
{
    free_spares(store, 0);
}

static void join_ring(page_store *store, page *page)
{
    page->older = store->plain.older;
    page->newer = &store->plain;
    page->older->newer = page->newer->older = page;
}

static void leave_ring(page *page)
{
    page->older->newer = page->newer;
    page->newer->older = page->older;
}

void sl_page_mark_recent(page_store *store, page *page)
{
    leave_ring(page);
    join_ring(store, page);
}

page *sl_page_create(page_store *store)
{
    page *page = sl_alloc(store->heap, sizeof *page);
    if (!page)
        return NULL;
    page_block *block =
        store->spare_count > 0 ? store->spares[--store->spare_count] : sl_alloc(store->heap, sizeof *block);
    if (!block) {
        sl_free(store->heap, page, sizeof *page);
        return NULL;
    }
    *page = page_from_block(block);
    page->refs = 1;
    join_ring(store, page);
    store->plain_count++;
    return page;
}

static void release_block(page_store *store, page *page)
{
    page_block *block = (page_block *)page->masks;
    if (store->spare_count < COUNT_OF(store->spares))
        store->spares[store->spare_count++] = block;
    else
        sl_free(store->heap, block, sizeof *block);
    leave_ring(page);
    store->plain_count--;
}

static void attach_packed_form(page_store *store, page *page, packed_page *packed)
{
    page->cells = NULL;
    page->packed = packed;
    page->masks = packed->masks ? packed->masks : store->uniform_masks[packed->full_masks];
    store->packed_count++;
    store->packed_bytes += packed->size;
}

page *sl_page_create_packed(page_store *store, const page *plain)
{
    page *page = sl_alloc(store->heap, sizeof *page);
    packed_page *packed = page ? sl_pack(store->heap, plain->cells, plain->masks) : NULL;
    if (!packed) {
        sl_free(store->heap, page, sizeof *page);
        return NULL;
    }
    *page = (struct page){.refs = 1};
    memcpy(page->summary, plain->summary, sizeof page->summary);
    attach_packed_form(store, page, packed);
    return page;
}

void sl_page_release(page_store *store, page *page)
{
    if (!page || --page->refs > 0)
        return;
    if (page->cells) {
        release_block(store, page);
    } else {
        store->packed_count--;
        store->packed_bytes -= page->packed->size;
        sl_free(store->heap, page->packed, page->packed->size);
    }
    sl_free(store->heap, page, sizeof *page);
}

bool sl_page_store_has_room(const page_store *store, uint64_t count)
{
    return store->heap->bytes - store->spare_count * sizeof(page_block) + count * sizeof(page_block) <=
           store->budget;
}

void sl_page_store_trim(page_store *store)
{
    if (store->readers > 0)
        return;
    const bool refused = store->heap->refused;
    for (page *oldest = store->plain.newer, *next;
         oldest != &store->plain && !sl_page_store_has_room(store, RESERVED_BLOCKS); oldest = next) {
        next = oldest->newer;
        if (oldest->needed_until >= store->step)
            continue;
        packed_page *packed = sl_pack(store->heap, oldest->cells, oldest->masks);
        if (!packed)
            break;
        release_block(store, oldest);
        attach_packed_form(store, oldest, packed);
        free_spares(store, store->budget);
    }
    free_spares(store, store->budget);
    store->heap->refused = refused; // a page that stays plain changes no result
}

static void retain_leaf(void *page)
{
    page_retain(page);
}

static void release_leaf(void *store, void *page)
{
    sl_page_release(store, page);
}

trie_kind sl_page_trie_kind(page_store *store)
{
    return (trie_kind){store->heap, retain_leaf, release_leaf, store};
}
