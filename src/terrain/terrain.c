#include "terrain/terrain.h"

#include "base/error.h"
#include "terrain/builtin.h"

#include <string.h>

enum {
    OUT_OF_REACH =
        1 << 29 // px: further than any query, and near enough that pixel arithmetic does not overflow
};

static void set_edges(terrain *terrain, uint32_t edges)
{
    const uint32_t all =
        SILT_EDGES_OPEN_LEFT | SILT_EDGES_OPEN_RIGHT | SILT_EDGES_OPEN_BOTTOM | SILT_EDGES_OPEN_TOP;
    const uint32_t open = edges == SILT_EDGES_OPEN ? all : edges;
    const box bounds = terrain->bounds;
    terrain->enclosure = (box){open & SILT_EDGES_OPEN_LEFT ? -OUT_OF_REACH : bounds.x0,
                               open & SILT_EDGES_OPEN_TOP ? -OUT_OF_REACH : bounds.y0,
                               open & SILT_EDGES_OPEN_RIGHT ? OUT_OF_REACH : bounds.x1,
                               open & SILT_EDGES_OPEN_BOTTOM ? OUT_OF_REACH : bounds.y1};
    terrain->walled = open != all;
    terrain->leaky = open != 0;
    terrain->has_sky = edges & SILT_EDGES_OPEN_TOP;
}

silt_status sl_terrain_init(terrain *terrain, jobs *jobs, box bounds, uint32_t edges)
{
    terrain->heap = jobs->heap;
    sl_page_store_init(&terrain->pages, terrain->heap);
    terrain->jobs = jobs;
    terrain->bounds = bounds;
    set_edges(terrain, edges);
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

static void free_sector(terrain *terrain, sector *sector)
{
    for (size_t i = 0; sector && i < COUNT_OF(sector->chunks); i++)
        sl_terrain_free_chunk(terrain, sector->chunks[i]);
    sl_free(terrain->heap, sector, sizeof *sector);
}

void sl_terrain_free(terrain *terrain)
{
    const trie_kind pages = sl_page_trie_kind(&terrain->pages);
    sl_trie_release(&pages, terrain->last_version);
    for (int i = 0; i < DIRECTORY_SECTORS * DIRECTORY_SECTORS; i++)
        free_sector(terrain, terrain->sectors[i]);
    sl_page_release(&terrain->pages, terrain->uniform);
    sl_page_release(&terrain->pages, terrain->air);
    sl_page_store_free(&terrain->pages);
    sl_cell_map_free(&terrain->cuts.index, terrain->heap);
    ARRAY_FREE(terrain->heap, terrain->cuts.entries);
    sl_reaction_log_free(&terrain->reaction_log, terrain->heap);
}

tile *sl_terrain_make_tile(terrain *terrain, cell at)
{
    tile *found = terrain_tile(terrain, at.x, at.y);
    if (found)
        return found;
    const int32_t column = directory_index(at.x), row = directory_index(at.y);
    sector **sector = &terrain->sectors[row / SECTOR_CHUNKS * DIRECTORY_SECTORS + column / SECTOR_CHUNKS];
    if (!*sector)
        *sector = sl_alloc_zeroed(terrain->heap, sizeof **sector);
    chunk *chunk = *sector ? sl_alloc(terrain->heap, sizeof *chunk) : NULL;
    if (!chunk)
        return NULL;
    const cell first = {at.x & -CHUNK_TILES, at.y & -CHUNK_TILES};
    for (int32_t i = 0; i < CHUNK_TILES * CHUNK_TILES; i++)
        chunk->tiles[i] = (tile){.page = page_retain(terrain->air),
                                 .at = {first.x + i % CHUNK_TILES, first.y + i / CHUNK_TILES}};
    (*sector)->chunks[row % SECTOR_CHUNKS * SECTOR_CHUNKS + column % SECTOR_CHUNKS] = chunk;
    return terrain_tile(terrain, at.x, at.y);
}

static void visit_sector(const sector *sector, box chunks, box tiles, tile_visitor *visit, void *context)
{
    for (int32_t row = chunks.y0; row < chunks.y1; row++) {
        for (int32_t column = chunks.x0; column < chunks.x1; column++) {
            chunk *chunk = sector->chunks[row % SECTOR_CHUNKS * SECTOR_CHUNKS + column % SECTOR_CHUNKS];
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
    const box chunks = {directory_index(tiles.x0), directory_index(tiles.y0),
                        directory_index(tiles.x1 - 1) + 1, directory_index(tiles.y1 - 1) + 1};
    for (int32_t y = chunks.y0 / SECTOR_CHUNKS; y * SECTOR_CHUNKS < chunks.y1; y++) {
        for (int32_t x = chunks.x0 / SECTOR_CHUNKS; x * SECTOR_CHUNKS < chunks.x1; x++) {
            const sector *sector = terrain->sectors[y * DIRECTORY_SECTORS + x];
            const box sector_chunks = {x * SECTOR_CHUNKS, y * SECTOR_CHUNKS, (x + 1) * SECTOR_CHUNKS,
                                       (y + 1) * SECTOR_CHUNKS};
            if (sector)
                visit_sector(sector, box_intersect(chunks, sector_chunks), tiles, visit, context);
        }
    }
}
