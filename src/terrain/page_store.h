// The life of pages: making and releasing them, and packing the least used to keep within a memory budget.
#pragma once

#include "base/trie.h"
#include "terrain/page.h"

#include <stdalign.h>

// The storage of a plain page.
typedef struct page_block {
    alignas(CACHE_LINE) uint64_t masks[MASK_COUNT][TILE];
    subcell cells[TILE];
} page_block;

typedef struct page_store {
    heap *heap;
    uint64_t budget; // for the whole heap, in bytes
    uint64_t step;   // counts the steps run, and never goes back
    page plain;      // the head of the ring of plain pages: its `newer` is the oldest
    uint32_t plain_count;
    atomic_size_t packed_count, packed_bytes;
    uint32_t spare_count;
    page_block *spares[512]; // blocks that were let go are kept for reuse, up to a point
    // The masks of the packed pages that are all of one sort, such as deep rock.
    uint64_t even_masks[1 << MASK_COUNT][MASK_COUNT][TILE];
} page_store;

// The pool must be zeroed.
void sl_page_store_init(page_store *store, heap *heap);
void sl_page_store_free(page_store *store);

// Packs the pages that were written longest ago, but for those that the last step used, until the heap is
// within the budget. No pointer to a page's cells or masks outlives this.
void sl_page_store_trim(page_store *store);

// Whether `count` more plain pages would be within the budget.
bool sl_page_store_has_room(const page_store *store, uint64_t count);

// Gives a plain page with one reference and no defined contents, or null.
page *sl_page_create(page_store *store);

// Gives a packed copy of a plain page, or null. Workers may call it.
page *sl_page_create_packed(page_store *store, const page *plain);

void sl_page_release(page_store *store, page *page);

// Makes a plain page the last to be packed.
void sl_page_renew(page_store *store, page *page);

// Describes a trie whose leaves are pages of this store.
trie_kind sl_page_trie_kind(page_store *store);

// A page on the stack.
static inline page page_in(page_block *block)
{
    return (page){.masks = block->masks, .cells = block->cells};
}

static inline page *page_retain(page *page)
{
    page->refs++;
    return page;
}
