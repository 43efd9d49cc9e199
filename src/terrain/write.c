#include "terrain/write.h"

// A change within this many px of a tile's edge can affect a pixel in the next tile, and so wakes it. The
// reach is wider sideways because liquid looks that far for a place to fall.
enum {
    WAKE_REACH_X = 8,
    WAKE_REACH_Y = 2
};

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
    // A page that one step writes is likely to be written by the next, so it is protected from packing.
    if (terrain->jobs->profile.in_step && tile->page->needed_until <= store->step) {
        tile->page->needed_until = store->step + 1;
        sl_page_mark_recent(store, tile->page);
    }
    return true;
}

void sl_terrain_put_page(terrain *terrain, tile *tile, page *page)
{
    if (tile->page == page)
        return;
    terrain_swap_page(terrain, tile, page);
    tile->edited_rows = tile->unlabeled_rows = UINT64_MAX;
    terrain_list_add(terrain, LIST_CHANGED, tile);
    terrain_list_add(terrain, LIST_UNHASHED, tile);
    terrain_list_add(terrain, LIST_UNLABELED, tile);
}

// A tile of air is never woken. Otherwise the awake list would depend on which chunks happen to exist.
static void wake_tile(terrain *terrain, tile *tile, bool needs_leveling)
{
    if (!tile || (!(tile->listed >> LIST_AWAKE & 1) && terrain_is_air(terrain, tile->page)))
        return;
    terrain_list_add(terrain, LIST_AWAKE, tile);
    tile->needs_leveling |= needs_leveling;
}

static void wake_tile_for_leveling(void *terrain, tile *tile)
{
    wake_tile(terrain, tile, true);
}

void sl_terrain_wake(terrain *terrain, box pixels)
{
    sl_terrain_visit(terrain, tiles_of(pixels), wake_tile_for_leveling, terrain);
}

void sl_terrain_wake_tile(terrain *terrain, cell at)
{
    wake_tile(terrain, terrain_tile(terrain, at.x, at.y), true);
}

box sl_terrain_mark_change(terrain *terrain, tile *tile, tile_change change)
{
    tile->disturbed |= change.disturbed;
    tile->unlabeled_rows |= change.rows;
    terrain_list_add(terrain, LIST_CHANGED, tile);
    terrain_list_add(terrain, LIST_UNHASHED, tile);
    terrain_list_add(terrain, LIST_UNLABELED, tile);
    if (terrain->versioning)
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
    page_note_change(tile->page);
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
    const int32_t x = at.x & (TILE - 1), y = at.y & (TILE - 1), top = y & -SUBCELL;
    const uint64_t own_subcell = bit(subcell_index(x, y));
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
            any |= rows[row] >> (x & -SUBCELL) & 0xff;
        page->summary[mask] = any ? page->summary[mask] | own_subcell : page->summary[mask] & ~own_subcell;
        if (mask == MASK_SOLID || mask == MASK_LIQUID)
            change.disturbed = own_subcell;
    }
    tile->edited_rows |= change.rows;
    sl_terrain_note_change(terrain, tile, change);
    return true;
}
