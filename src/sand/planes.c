// The kernels that derive a tile's bit planes from its page, and write them back.
#include "sand/planes.h"

#include "sand/pixels.h"

static void derive_row(const behaviors *behaviors, sand_tile *tile, int32_t y)
{
    uint64_t any = 0;
    for (int32_t x = 0; x < TILE; x += SUBCELL)
        any |= material_word(tile->cells, x, y);
    if (!any) {
        tile->rows[y] = (sand_row){0};
        return;
    }
    uint8_t planes[TILE];
    for (int32_t x = 0; x < TILE; x++)
        planes[x] = (uint8_t)pixel_planes(behaviors, pixel_in(tile->cells, x, y));
    for (int plane = 0; plane < PLANE_COUNT; plane++)
        tile->rows[y].planes[plane] = sl_bit_plane(planes, plane);
}

static bool is_inside(const terrain *terrain, cell at)
{
    return box_contains(terrain->bounds, tile_pixels(at));
}

void KERNEL(sl_load_tile)(void *context, uint32_t block)
{
    const automaton *automaton = context;
    const sand *sand = automaton->sand;
    sand_tile *tile = automaton->open.at[block];
    const cell at = tile->tile->at;
    EACH_BIT (y, tile->tile->edited_rows)
        derive_row(&automaton->behaviors, tile, y);
    tile->tile->edited_rows = 0;

    memset(tile->moved, 0, sizeof tile->moved);
    memset(tile->written, 0, sizeof tile->written);
    sand->mover.source.find(sand->mover.source.context, at, &tile->barriers);
    if (sand->terrain->walled && !is_inside(sand->terrain, at))
        for (int32_t y = 0; y < TILE; y++)
            tile->barriers.cover[y] |= terrain_walls(sand->terrain, at.x, at.y * TILE + y);
    tile->blast_radius = 0;
    tile->aged = false;
    tile->stays_awake = false;

    uint64_t reactive = 0;
    for (int32_t y = 0; tile->awake && y < TILE; y++)
        reactive |= tile->rows[y].planes[PLANE_REACTIVE];
    tile->reactive = reactive != 0;
}

// What has left by an open edge is gone.
static void erase_outside(const terrain *terrain, sand_tile *tile)
{
    const cell at = tile->tile->at;
    for (int32_t y = 0; y < TILE; y++) {
        const uint64_t gone = tile->written[y] & terrain_outside(terrain, at.x, at.y * TILE + y);
        EACH_BIT (x, gone)
            store_pixel(tile->cells, x, y, (pixel){0, SILT_AIR});
        for (int plane = 0; plane < PLANE_COUNT; plane++)
            tile->rows[y].planes[plane] &= ~gone;
        tile->written[y] &= ~gone;
    }
}

void KERNEL(sl_publish_tile)(void *context, uint32_t block)
{
    const automaton *automaton = context;
    const terrain *terrain = automaton->sand->terrain;
    sand_tile *tile = automaton->open.at[block];
    page *page = tile->tile->page;
    if (terrain->leaky && !is_inside(terrain, tile->tile->at))
        erase_outside(terrain, tile);

    tile_change change = {0};
    uint64_t bearing[TILE] = {0}, needs_leveling = 0, filled = 0;
    for (int32_t y = 0; y < TILE; y++) {
        filled |= tile->rows[y].planes[PLANE_FILLED];
        if (!tile->written[y])
            continue;
        const uint64_t *planes = tile->rows[y].planes;
        const uint64_t solid = planes[PLANE_SOLID] & ~planes[PLANE_FALLING];
        bearing[y] =
            (page->masks[MASK_SOLID][y] ^ solid) | (page->masks[MASK_LIQUID][y] ^ planes[PLANE_LIQUID]);
        needs_leveling |= bearing[y] | (tile->written[y] & planes[PLANE_LIQUID]);
        page->masks[MASK_SOLID][y] = solid;
        for (int mask = MASK_SOLID + 1; mask < MASK_COUNT; mask++)
            page->masks[mask][y] = planes[mask];
        change.rows |= bit(y);
        change.columns |= tile->written[y];
    }
    if (change.rows) {
        sl_page_summarize(page);
        change.disturbed = sl_summarize(bearing);
        change.needs_leveling = needs_leveling != 0;
    }
    // Aging changes nothing that a neighbour can see, so it is reported as a change in the middle.
    if (tile->aged) {
        change.rows |= bit(TILE / 2);
        change.columns |= bit(TILE / 2);
    }
    tile->change = change;
    tile->filled = filled != 0;
}
