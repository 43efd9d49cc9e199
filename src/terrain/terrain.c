#include "terrain/terrain.h"

#include "base/digest.h"
#include "base/error.h"
#include "base/random.h"

#include <string.h>

// How far a change can matter to a pixel in the next tile: liquid looks this far for a drop.
enum {
    WAKE_REACH_X = 8,
    WAKE_REACH_Y = 2
};

silt_status sl_terrain_init(terrain *terrain, jobs *jobs, box bounds, bool walled)
{
    terrain->heap = terrain->pool.heap = jobs->heap;
    terrain->jobs = jobs;
    terrain->bounds = bounds;
    terrain->walled = walled;
    page *air = terrain->air = sl_page_create(&terrain->pool);
    if (!air)
        return FAIL_MEMORY();
    *air = (page){.cells = air->cells, .refs = 1, .hashed = true};
    memset(air->cells, 0, PAGE_PIXEL_BYTES);
    air->hash = sl_digest(0, air->cells, PAGE_PIXEL_BYTES);
    return sl_materials_add_builtins(&terrain->materials, terrain->heap);
}

static void free_region(terrain *terrain, region *region)
{
    for (size_t i = 0; region && i < COUNT_OF(region->chunks); i++) {
        chunk *chunk = region->chunks[i];
        for (size_t t = 0; chunk && t < COUNT_OF(chunk->tiles); t++)
            sl_page_release(&terrain->pool, chunk->tiles[t].page);
        sl_free(terrain->heap, chunk, sizeof *chunk);
    }
    sl_free(terrain->heap, region, sizeof *region);
}

void sl_terrain_free(terrain *terrain)
{
    for (int i = 0; i < DIRECTORY_REGIONS * DIRECTORY_REGIONS; i++)
        free_region(terrain, terrain->regions[i]);
    sl_page_release(&terrain->pool, terrain->uniform);
    sl_page_release(&terrain->pool, terrain->air);
    sl_page_pool_empty(&terrain->pool);
    ARRAY_FREE(terrain->heap, terrain->materials.reactions);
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
        chunk->tiles[i] = (tile){.page = page_share(terrain->air),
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

bool sl_terrain_may_have(const terrain *terrain, uint32_t masks, box pixels)
{
    if (terrain->walled && masks >> MASK_SOLID & 1 && !box_contains(terrain->bounds, pixels))
        return true;
    const box tiles = tiles_of(pixels);
    for (int32_t x = tiles.x0; x < tiles.x1; x++) {
        for (int32_t y = tiles.y0; y < tiles.y1; y++) {
            const tile *tile = terrain_tile(terrain, x, y);
            if (!tile)
                y |= CHUNK_TILES - 1;
            const page *page = tile ? tile->page : terrain->air;
            if (page == terrain->air)
                continue;
            uint64_t any = 0;
            EACH_BIT (mask, masks)
                any |= page->summary[mask];
            if (any & subcells_touching(box_in_tile(pixels, (cell){x, y})))
                return true;
        }
    }
    return false;
}

void sl_terrain_read_row(const terrain *terrain, cell first, int32_t count, pixel *row)
{
    for (int32_t done = 0; done < count;) {
        const int32_t x = first.x + done, start = x & (TILE - 1), length = min_i(TILE - start, count - done);
        subcell *cells = terrain_page(terrain, x >> TILE_SHIFT, first.y >> TILE_SHIFT)->cells;
        for (int32_t i = 0; i < length; i++)
            row[done + i] = pixel_in(cells, start + i, first.y & (TILE - 1));
        done += length;
    }
}

bool sl_terrain_own(terrain *terrain, tile *tile)
{
    if (tile->page->refs == 1)
        return true;
    page *copy = sl_page_create(&terrain->pool);
    if (!copy)
        return false;
    sl_page_copy(copy, tile->page);
    sl_page_release(&terrain->pool, tile->page);
    tile->page = copy;
    return true;
}

void sl_terrain_share_uniform(terrain *terrain, tile *tile)
{
    page *own = tile->page;
    if (own->refs > 1 || !sl_page_is_uniform(own))
        return;
    const pixel value = pixel_in(own->cells, 0, 0);
    page *like = value.material == SILT_AIR ? terrain->air : terrain->uniform;
    if (like && pixel_equal(pixel_in(like->cells, 0, 0), value)) {
        tile->page = page_share(like);
        sl_page_release(&terrain->pool, own);
    } else {
        sl_page_release(&terrain->pool, terrain->uniform);
        terrain->uniform = page_share(own);
    }
}

static void stir_tile(void *terrain, tile *tile)
{
    terrain_enlist(terrain, LIST_AWAKE, tile);
    tile->stirred = true;
}

void sl_terrain_stir(terrain *terrain, box pixels)
{
    sl_terrain_visit(terrain, tiles_of(pixels), stir_tile, terrain);
}

void sl_terrain_note_change(terrain *terrain, tile *tile, tile_change change)
{
    tile->page->hashed = false;
    tile->stirred |= change.stirred;
    tile->disturbed |= change.disturbed;
    terrain_enlist(terrain, LIST_CHANGED, tile);
    terrain_enlist(terrain, LIST_UNHASHED, tile);
    if (change.disturbed)
        terrain_enlist(terrain, LIST_DISTURBED, tile);

    const box around = {tile->at.x - (lowest_bit(change.columns) < WAKE_REACH_X),
                        tile->at.y - (lowest_bit(change.rows) < WAKE_REACH_Y),
                        tile->at.x + 1 + (highest_bit(change.columns) >= TILE - WAKE_REACH_X),
                        tile->at.y + 1 + (highest_bit(change.rows) >= TILE - WAKE_REACH_Y)};
    const box near = box_intersect(around, tiles_of(terrain->bounds));
    for (int32_t y = near.y0; y < near.y1; y++) {
        for (int32_t x = near.x0; x < near.x1; x++) {
            struct tile *neighbour = terrain_tile(terrain, x, y);
            if (!neighbour)
                continue;
            terrain_enlist(terrain, LIST_AWAKE, neighbour);
            neighbour->stirred |= change.stirred;
        }
    }
}

bool sl_terrain_make_writable(terrain *terrain, cell at)
{
    tile *tile = sl_terrain_make_tile(terrain, tile_of(at));
    return tile && sl_terrain_own(terrain, tile);
}

bool sl_terrain_set(terrain *terrain, cell at, pixel value)
{
    if (!sl_terrain_make_writable(terrain, at))
        return false;
    tile *tile = terrain_tile(terrain, at.x >> TILE_SHIFT, at.y >> TILE_SHIFT);
    page *page = tile->page;
    const int32_t x = at.x & (TILE - 1), y = at.y & (TILE - 1), top = y & ~7;
    const uint64_t own_subcell = bit(top + (x >> 3));
    const uint32_t memberships = pixel_masks(value.look, terrain->materials.kinds[value.material]);
    tile_change change = {.rows = bit(y), .columns = bit(x), .stirred = true};
    store_pixel(page->cells, x, y, value);
    for (int mask = 0; mask < MASK_COUNT; mask++) {
        uint64_t *rows = page->masks[mask];
        if ((rows[y] >> x & 1) == (memberships >> mask & 1))
            continue;
        rows[y] ^= bit(x);
        uint64_t any = 0;
        for (int32_t row = top; row < top + SUBCELL; row++)
            any |= rows[row] >> (x & ~7) & 0xff;
        page->summary[mask] = any ? page->summary[mask] | own_subcell : page->summary[mask] & ~own_subcell;
        if (mask == MASK_SOLID || mask == MASK_LIQUID)
            change.disturbed = own_subcell;
    }
    tile->stale_rows |= change.rows;
    sl_terrain_note_change(terrain, tile, change);
    return true;
}

uint64_t sl_terrain_hash(terrain *terrain)
{
    // A sum does not depend on the order of its terms, and air adds nothing whether it is stored or not.
    for (tile *tile; (tile = terrain_take(terrain, LIST_UNHASHED));) {
        page *page = tile->page;
        if (!page->hashed)
            page->hash = sl_digest(0, page->cells, PAGE_PIXEL_BYTES);
        page->hashed = true;
        terrain->hash -= tile->hash;
        tile->hash = page->hash == terrain->air->hash ? 0 : random_at(page->hash, tile->at.x, tile->at.y);
        terrain->hash += tile->hash;
    }
    return terrain->hash;
}
