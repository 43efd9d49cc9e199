// The page store, which allocates and releases pages, and packs the least recently written to stay within the
// memory budget.
#pragma once

#include "base/trie.h"
#include "terrain/page.h"

#include <stdalign.h>

enum {
    MAX_SPARE_BLOCKS = 512 // about 11 MiB; spares a busy scene from allocating pages in every step
};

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
    uint32_t
        readers; // captures, whose pages another thread may be reading; while there are any, none is packed
    atomic_size_t packed_count, packed_bytes;
    uint32_t spare_count;
    page_block *spares[MAX_SPARE_BLOCKS]; // released blocks, kept for reuse
    // Shared by the packed pages in which each mask is all ones or all zeros, such as deep rock. The first
    // index is `full_masks` of the packed page.
    uint64_t uniform_masks[1 << MASK_COUNT][MASK_COUNT][TILE];
} page_store;

// The store must be zeroed.
void sl_page_store_init(page_store *store, heap *heap);
void sl_page_store_free(page_store *store);

// Packs the least recently written pages, except those that the last step used, until the heap is within the
// budget. This invalidates every pointer to the cells or masks of a page.
void sl_page_store_trim(page_store *store);

// Whether `count` more plain pages would be within the budget.
bool sl_page_store_has_room(const page_store *store, uint64_t count);

// Returns a plain page with one reference and undefined contents, or null if memory runs out.
page *sl_page_create(page_store *store);

// Returns a packed copy of a plain page, or null if memory runs out. Workers may call it.
page *sl_page_create_packed(page_store *store, const page *plain);

void sl_page_release(page_store *store, page *page);

// Makes a plain page the last to be packed.
void sl_page_mark_recent(page_store *store, page *page);

// Describes a trie whose leaves are pages of this store.
trie_kind sl_page_trie_kind(page_store *store);

// Makes a temporary page outside the store, for example from a block on the stack.
static inline page page_from_block(page_block *block)
{
    return (page){.masks = block->masks, .cells = block->cells};
}

static inline page *page_retain(page *page)
{
    page->refs++;
    return page;
}
