#include "terrain/hash.h"

#include "base/random.h"

enum {
    HASH_BATCH = 1024 // pages given to the workers at a time, so that their list fits on the stack
};

static void hash_page(void *pages, uint32_t index)
{
    page *page = ((struct page **)pages)[index];
    page->hash = sl_page_digest(page);
}

static void hash_pages(terrain *terrain)
{
    page *batch[HASH_BATCH];
    uint32_t count = 0;
    for (const tile *tile = terrain->lists[LIST_UNHASHED]; tile; tile = tile->next[LIST_UNHASHED]) {
        if (!tile->page->hashed)
            batch[count++] = tile->page;
        tile->page->hashed = true;
        if (count == HASH_BATCH || !tile->next[LIST_UNHASHED]) {
            sl_jobs_run(terrain->jobs, "terrain.hash", hash_page, (void *)batch, count);
            count = 0;
        }
    }
}

uint64_t sl_terrain_hash(terrain *terrain)
{
    hash_pages(terrain);
    // A sum does not depend on the order of its terms, and air adds nothing whether it is stored or not.
    for (tile *tile; (tile = terrain_list_pop(terrain, LIST_UNHASHED));) {
        const uint64_t content = tile->page->hash;
        terrain->hash -= tile->hash;
        tile->hash = content == terrain->air->hash ? 0 : random_at(content, tile->at.x, tile->at.y);
        terrain->hash += tile->hash;
    }
    return terrain->hash;
}
