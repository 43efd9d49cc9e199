#include "terrain/terrain.h"

#include "base/error.h"
#include "base/random.h"
#include "terrain/history.h"

#include <string.h>

// How far a change can matter to a pixel in the next tile: liquid looks this far for a drop.
enum {
    WAKE_REACH_X = 8,
    WAKE_REACH_Y = 2
};

enum {
    HASH_BATCH = 1024 // pages that go to the workers at a time
};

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

static void free_chunk(terrain *terrain, chunk *chunk)
{
    for (size_t t = 0; chunk && t < COUNT_OF(chunk->tiles); t++)
        sl_page_release(&terrain->pages, chunk->tiles[t].page);
    sl_free(terrain->heap, chunk, sizeof *chunk);
}

static void free_region(terrain *terrain, region *region)
{
    for (size_t i = 0; region && i < COUNT_OF(region->chunks); i++)
        free_chunk(terrain, region->chunks[i]);
    sl_free(terrain->heap, region, sizeof *region);
}

static bool is_empty_chunk(const terrain *terrain, const chunk *chunk)
{
    for (const tile *tile = chunk->tiles; tile < chunk->tiles + COUNT_OF(chunk->tiles); tile++)
        if (tile->page != terrain->air || tile->listed || tile->sand)
            return false;
    return true;
}

void sl_terrain_free_empty_chunks(terrain *terrain)
{
    sl_terrain_hash(terrain);
    for (size_t r = 0; r < COUNT_OF(terrain->regions); r++) {
        region *region = terrain->regions[r];
        bool in_use = false;
        for (size_t i = 0; region && i < COUNT_OF(region->chunks); i++) {
            if (region->chunks[i] && is_empty_chunk(terrain, region->chunks[i])) {
                free_chunk(terrain, region->chunks[i]);
                region->chunks[i] = NULL;
            }
            in_use |= region->chunks[i] != NULL;
        }
        if (!in_use) {
            free_region(terrain, region);
            terrain->regions[r] = NULL;
        }
    }
}

void sl_terrain_free(terrain *terrain)
{
    sl_terrain_stop_versioning(terrain);
    for (int i = 0; i < DIRECTORY_REGIONS * DIRECTORY_REGIONS; i++)
        free_region(terrain, terrain->regions[i]);
    sl_page_release(&terrain->pages, terrain->uniform);
    sl_page_release(&terrain->pages, terrain->air);
    sl_page_store_free(&terrain->pages);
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
        const page *page = terrain_page(terrain, x >> TILE_SHIFT, first.y >> TILE_SHIFT);
        for (int32_t i = 0; i < length; i++)
            row[done + i] = page_pixel(page, start + i, first.y & (TILE - 1));
        done += length;
    }
}

bool sl_terrain_own_page(terrain *terrain, tile *tile)
{
    page_store *store = &terrain->pages;
    if (tile->page->refs > 1 || !tile->page->cells) {
        page *copy = sl_page_create(store);
        if (!copy)
            return false;
        sl_page_copy(copy, tile->page);
        sl_page_release(store, tile->page);
        tile->page = copy;
    }
    // What a step writes, the next is likely to write again.
    if (terrain->jobs->profile.in_step && tile->page->needed_until <= store->step) {
        tile->page->needed_until = store->step + 1;
        sl_page_renew(store, tile->page);
    }
    return true;
}

static void swap_page(terrain *terrain, tile *tile, page *page)
{
    page_retain(page);
    sl_page_release(&terrain->pages, tile->page);
    tile->page = page;
}

void sl_terrain_put_page(terrain *terrain, tile *tile, page *page)
{
    if (tile->page == page)
        return;
    swap_page(terrain, tile, page);
    tile->stale_rows = UINT64_MAX;
    terrain_list_add(terrain, LIST_CHANGED, tile);
    terrain_list_add(terrain, LIST_UNHASHED, tile);
}

void sl_terrain_deduplicate_page(terrain *terrain, tile *tile)
{
    if (terrain->keeping && !(tile->listed >> LIST_UNVERSIONED & 1))
        swap_page(terrain, tile, sl_terrain_kept_page(terrain, tile->at));
    page *own = tile->page;
    if (own->refs > 1 || !sl_page_is_uniform(own))
        return;
    const pixel value = page_pixel(own, 0, 0);
    page *like = value.material == SILT_AIR ? terrain->air : terrain->uniform;
    if (like && pixel_equal(page_pixel(like, 0, 0), value)) {
        swap_page(terrain, tile, like);
    } else {
        sl_page_release(&terrain->pages, terrain->uniform);
        terrain->uniform = page_retain(own);
    }
}

// Air is not woken, since it could only be where its chunk happens to exist.
static void wake_tile(terrain *terrain, tile *tile, bool needs_leveling)
{
    if (!tile || (!(tile->listed >> LIST_AWAKE & 1) && terrain_is_air(terrain, tile->page)))
        return;
    terrain_list_add(terrain, LIST_AWAKE, tile);
    tile->needs_leveling |= needs_leveling;
}

static void stir_tile(void *terrain, tile *tile)
{
    wake_tile(terrain, tile, true);
}

void sl_terrain_wake(terrain *terrain, box pixels)
{
    sl_terrain_visit(terrain, tiles_of(pixels), stir_tile, terrain);
}

box sl_terrain_mark_change(terrain *terrain, tile *tile, tile_change change)
{
    tile->page->hashed = false;
    tile->disturbed |= change.disturbed;
    terrain_list_add(terrain, LIST_CHANGED, tile);
    terrain_list_add(terrain, LIST_UNHASHED, tile);
    if (terrain->keeping)
        terrain_list_add(terrain, LIST_UNVERSIONED, tile);
    if (change.disturbed)
        terrain_list_add(terrain, LIST_DISTURBED, tile);
    if (box_holds(tiles_of(terrain->bounds), tile->at))
        terrain_list_add(terrain, LIST_AWAKE, tile);

    const box around = {tile->at.x - (lowest_bit(change.columns) < WAKE_REACH_X),
                        tile->at.y - (lowest_bit(change.rows) < WAKE_REACH_Y),
                        tile->at.x + 1 + (highest_bit(change.columns) >= TILE - WAKE_REACH_X),
                        tile->at.y + 1 + (highest_bit(change.rows) >= TILE - WAKE_REACH_Y)};
    return box_intersect(around, tiles_of(terrain->bounds));
}

void sl_terrain_note_change(terrain *terrain, tile *tile, tile_change change)
{
    const box near = sl_terrain_mark_change(terrain, tile, change);
    for (int32_t y = near.y0; y < near.y1; y++)
        for (int32_t x = near.x0; x < near.x1; x++)
            wake_tile(terrain, terrain_tile(terrain, x, y), change.needs_leveling);
}

bool sl_terrain_make_writable(terrain *terrain, cell at)
{
    tile *tile = sl_terrain_make_tile(terrain, tile_of(at));
    return tile && sl_terrain_own_page(terrain, tile);
}

bool sl_terrain_set(terrain *terrain, cell at, pixel value)
{
    if (!sl_terrain_make_writable(terrain, at))
        return false;
    tile *tile = terrain_tile(terrain, at.x >> TILE_SHIFT, at.y >> TILE_SHIFT);
    page *page = tile->page;
    const int32_t x = at.x & (TILE - 1), y = at.y & (TILE - 1), top = y & ~7;
    const uint64_t own_subcell = bit(top + (x >> 3));
    const uint32_t memberships = pixel_masks(value.packed_color, terrain->materials.kinds[value.material]);
    tile_change change = {.rows = bit(y), .columns = bit(x), .needs_leveling = true};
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
