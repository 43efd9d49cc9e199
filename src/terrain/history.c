#include "terrain/history.h"

#include "terrain/write.h"

enum {
    AXIS_BITS = TRIE_KEY_BITS / 2
};

_Static_assert(SILT_MAX_WORLD_SIZE / TILE <= 1 << AXIS_BITS, "a tile's place fits a key");

static uint32_t key_of(cell at)
{
    return (uint32_t)at.y << AXIS_BITS | (uint32_t)at.x;
}

static cell cell_of(uint32_t key)
{
    return (cell){(int32_t)(key & ((1U << AXIS_BITS) - 1)), (int32_t)(key >> AXIS_BITS)};
}

// A version has no leaves for air, and so none beyond the world.
static page *page_of(const terrain *terrain, const trie_node *version, cell at)
{
    page *page = box_holds(tiles_of(terrain->bounds), at) ? sl_trie_get(version, key_of(at)) : NULL;
    return page ? page : terrain->air;
}

page *sl_terrain_last_version_page(const terrain *terrain, cell at)
{
    return page_of(terrain, terrain->last_version, at);
}

static void list_unversioned(void *terrain, tile *tile)
{
    terrain_list_add(terrain, LIST_UNVERSIONED, tile);
}

bool sl_terrain_capture_version(terrain *terrain, trie_node **version)
{
    if (!terrain->versioning)
        sl_terrain_visit(terrain, tiles_of(terrain->bounds), list_unversioned, terrain);
    terrain->versioning = true;
    const trie_kind kind = sl_page_trie_kind(&terrain->pages);
    for (const tile *tile; (tile = terrain->lists[LIST_UNVERSIONED]);
         terrain_list_pop(terrain, LIST_UNVERSIONED)) {
        page *leaf = tile->page == terrain->air ? NULL : tile->page;
        const bool in_world = box_holds(tiles_of(terrain->bounds), tile->at);
        if (in_world && !sl_trie_set(&kind, &terrain->last_version, key_of(tile->at), leaf))
            return false;
    }
    *version = sl_trie_retain(terrain->last_version);
    return true;
}

void sl_terrain_release_version(terrain *terrain, trie_node *version)
{
    const trie_kind kind = sl_page_trie_kind(&terrain->pages);
    sl_trie_release(&kind, version);
}

static bool make_tile(void *terrain, uint32_t key, void *page)
{
    return !page || sl_terrain_make_tile(terrain, cell_of(key));
}

bool sl_terrain_prepare_revert(terrain *terrain, const trie_node *version)
{
    return sl_trie_compare(terrain->last_version, version, make_tile, terrain);
}

static bool list_differing(void *terrain, uint32_t key, void *page)
{
    (void)page;
    tile *tile = terrain_tile(terrain, cell_of(key).x, cell_of(key).y);
    if (tile)
        list_unversioned(terrain, tile);
    return true;
}

void sl_terrain_revert(terrain *terrain, trie_node *version)
{
    sl_trie_compare(terrain->last_version, version, list_differing, terrain);
    for (tile *tile; (tile = terrain_list_pop(terrain, LIST_UNVERSIONED));)
        sl_terrain_put_page(terrain, tile, page_of(terrain, version, tile->at));
    sl_trie_retain(version);
    sl_terrain_release_version(terrain, terrain->last_version);
    terrain->last_version = version;
}

void sl_terrain_stop_versioning(terrain *terrain)
{
    sl_terrain_release_version(terrain, terrain->last_version);
    terrain->last_version = NULL;
    terrain->versioning = false;
    while (terrain_list_pop(terrain, LIST_UNVERSIONED))
        continue;
}
