#include "terrain/compact.h"

#include "terrain/hash.h"
#include "terrain/history.h"

void sl_terrain_deduplicate_page(terrain *terrain, tile *tile)
{
    if (terrain->versioning && !(tile->listed >> LIST_UNVERSIONED & 1))
        terrain_swap_page(terrain, tile, sl_terrain_last_version_page(terrain, tile->at));
    page *own = tile->page;
    if (own->refs > 1 || !sl_page_is_uniform(own))
        return;
    const pixel value = page_pixel(own, 0, 0);
    page *shared = value.material == SILT_AIR ? terrain->air : terrain->uniform;
    if (shared && pixel_equal(page_pixel(shared, 0, 0), value)) {
        terrain_swap_page(terrain, tile, shared);
    } else {
        sl_page_release(&terrain->pages, terrain->uniform);
        terrain->uniform = page_retain(own);
    }
}

static bool is_empty_chunk(const terrain *terrain, const chunk *chunk)
{
    for (const tile *tile = chunk->tiles; tile < chunk->tiles + COUNT_OF(chunk->tiles); tile++)
        if (tile->page != terrain->air || tile->listed || tile->attachment)
            return false;
    return true;
}

void sl_terrain_free_empty_chunks(terrain *terrain)
{
    sl_terrain_hash(terrain); // empties the list of unhashed tiles, which would hold on to their chunks
    for (size_t r = 0; r < COUNT_OF(terrain->sectors); r++) {
        sector *sector = terrain->sectors[r];
        bool in_use = false;
        for (size_t i = 0; sector && i < COUNT_OF(sector->chunks); i++) {
            if (sector->chunks[i] && is_empty_chunk(terrain, sector->chunks[i])) {
                sl_terrain_free_chunk(terrain, sector->chunks[i]);
                sector->chunks[i] = NULL;
            }
            in_use |= sector->chunks[i] != NULL;
        }
        if (!in_use) {
            sl_free(terrain->heap, sector, sizeof *sector);
            terrain->sectors[r] = NULL;
        }
    }
}
