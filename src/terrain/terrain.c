#include "terrain/terrain.h"

#include "base/error.h"
#include "terrain/builtin.h"

#include <string.h>

silt_status sl_terrain_init(terrain *terrain, jobs *jobs, box bounds, bool walled)
{
    terrain->heap = jobs->heap;
    sl_page_store_init(&terrain->pages, terrain->heap);
    terrain->jobs = jobs;
    terrain->bounds = bounds;
    terrain->walled = walled;
    page *air = terrain->air = sl_page_create(&terrain->pages);
    if (!air)
        return FAIL_MEMORY();
    memset(air->masks, 0, PAGE_MASK_BYTES);
    memset(air->cells, 0, PAGE_PIXEL_BYTES);
    air->hash = sl_page_digest(air);
    air->hashed = true;
    air->needed_until = UINT64_MAX;
    return sl_materials_add_builtins(&terrain->materials, terrain->heap);
}

void sl_terrain_free_chunk(terrain *terrain, chunk *chunk)
{
    for (size_t t = 0; chunk && t < COUNT_OF(chunk->tiles); t++)
        sl_page_release(&terrain->pages, chunk->tiles[t].page);
    sl_free(terrain->heap, chunk, sizeof *chunk);
}

static void free_region(terrain *terrain, region *region)
{
    for (size_t i = 0; region && i < COUNT_OF(region->chunks); i++)
        sl_terrain_free_chunk(terrain, region->chunks[i]);
    sl_free(terrain->heap, region, sizeof *region);
}

void sl_terrain_free(terrain *terrain)
{
    const trie_kind pages = sl_page_trie_kind(&terrain->pages);
    sl_trie_release(&pages, terrain->kept);
    for (int i = 0; i < DIRECTORY_REGIONS * DIRECTORY_REGIONS; i++)
        free_region(terrain, terrain->regions[i]);
    sl_page_release(&terrain->pages, terrain->uniform);
    sl_page_release(&terrain->pages, terrain->air);
    sl_page_store_free(&terrain->pages);
}

tile *sl_terrain_make_tile(terrain *terrain, cell at)
{
    tile *found = terrain_tile(terrain, at.x, at.y);
    if (found)
        return found;
    const int32_t column = (at.x >> 2) + 1, row = (at.y >> 2) + 1;
    region **region = &terrain->regions[row / REGION_CHUNKS * DIRECTORY_REGIONS + column / REGION_CHUNKS];
    if (!*region)
        *region = sl_alloc_zeroed(terrain->heap, sizeof **region);
    chunk *chunk = *region ? sl_alloc(terrain->heap, sizeof *chunk) : NULL;
    if (!chunk)
        return NULL;
    for (int32_t i = 0; i < CHUNK_TILES * CHUNK_TILES; i++)
        chunk->tiles[i] = (tile){.page = page_retain(terrain->air),
                                 .at = {(at.x & ~3) + i % CHUNK_TILES, (at.y & ~3) + i / CHUNK_TILES}};
    (*region)->chunks[row % REGION_CHUNKS * REGION_CHUNKS + column % REGION_CHUNKS] = chunk;
    return terrain_tile(terrain, at.x, at.y);
}

static void visit_region(const region *region, box chunks, box tiles, tile_visitor *visit, void *context)
{
    for (int32_t row = chunks.y0; row < chunks.y1; row++) {
        for (int32_t column = chunks.x0; column < chunks.x1; column++) {
            chunk *chunk = region->chunks[row % REGION_CHUNKS * REGION_CHUNKS + column % REGION_CHUNKS];
            for (size_t i = 0; chunk && i < COUNT_OF(chunk->tiles); i++)
                if (box_holds(tiles, chunk->tiles[i].at))
                    visit(context, &chunk->tiles[i]);
        }
    }
}

void sl_terrain_visit(const terrain *terrain, box tiles, tile_visitor *visit, void *context)
{
    tiles = box_intersect(tiles, tiles_of(terrain->bounds));
    if (box_is_empty(tiles))
        return;
    const box chunks = {(tiles.x0 >> 2) + 1, (tiles.y0 >> 2) + 1, ((tiles.x1 - 1) >> 2) + 2,
                        ((tiles.y1 - 1) >> 2) + 2};
    for (int32_t y = chunks.y0 / REGION_CHUNKS; y * REGION_CHUNKS < chunks.y1; y++) {
        for (int32_t x = chunks.x0 / REGION_CHUNKS; x * REGION_CHUNKS < chunks.x1; x++) {
            const region *region = terrain->regions[y * DIRECTORY_REGIONS + x];
            const box own = {x * REGION_CHUNKS, y * REGION_CHUNKS, (x + 1) * REGION_CHUNKS,
                             (y + 1) * REGION_CHUNKS};
            if (region)
                visit_region(region, box_intersect(chunks, own), tiles, visit, context);
        }
    }
}
