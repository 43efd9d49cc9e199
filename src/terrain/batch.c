#include "terrain/batch.h"

#include <string.h>

enum {
    TILES_PER_BLOCK = 16
};

batch_tile *sl_batch_open(write_batch *batch, cell at)
{
    batch_tile *open = batch_find(batch, at);
    if (open)
        return open;
    terrain *terrain = batch->terrain;
    tile *tile = sl_terrain_make_tile(terrain, at);
    if (!tile || !sl_terrain_own_page(terrain, tile) ||
        !ARRAY_RESERVE(terrain->heap, batch->tiles, batch->tiles.count + 1) ||
        sl_cell_map_add(&batch->index, terrain->heap, at) == NOT_IN_MAP)
        return NULL;
    open = &batch->tiles.at[batch->tiles.count++];
    *open = (batch_tile){.tile = tile, .change.needs_leveling = true};
    return open;
}

static void erase_in_row(page *page, int32_t y, uint64_t pixels)
{
    for (int32_t left = 0; left < TILE; left += SUBCELL) {
        subcell *subcell = subcell_at(page->cells, left, y);
        const int32_t first = subcell_offset(left, y);
        const uint64_t own = pixels >> left & bit_span(0, SUBCELL);
        if (own == bit_span(0, SUBCELL)) {
            memset(&subcell->packed_color[first], 0, SUBCELL * sizeof *subcell->packed_color);
            memset(&subcell->material[first], SILT_AIR, SUBCELL);
            continue;
        }
        EACH_BIT (x, own)
            store_pixel(page->cells, left + x, y, (pixel){0});
    }
}

void sl_batch_erase(batch_tile *open, const uint64_t rows[TILE])
{
    page *page = open->tile->page;
    uint64_t disturbed[TILE];
    for (int32_t y = 0; y < TILE; y++) {
        disturbed[y] = rows[y] & (page->masks[MASK_SOLID][y] | page->masks[MASK_LIQUID][y]);
        if (!rows[y])
            continue;
        erase_in_row(page, y, rows[y]);
        for (int mask = 0; mask < MASK_COUNT; mask++)
            page->masks[mask][y] &= ~rows[y];
        open->change.rows |= bit(y);
        open->change.columns |= rows[y];
    }
    open->change.disturbed |= sl_summarize(disturbed);
}

static void summarize_tiles(void *context, uint32_t block)
{
    const write_batch *batch = context;
    const span own = block_span(block, TILES_PER_BLOCK, batch->tiles.count);
    for (uint32_t i = own.first; i < own.end; i++)
        if (batch->tiles.at[i].change.rows)
            sl_page_summarize(batch->tiles.at[i].tile->page);
}

void sl_batch_cancel(write_batch *batch)
{
    for (uint32_t i = 0; i < batch->tiles.count; i++) {
        sl_page_summarize(batch->tiles.at[i].tile->page);
        batch->tiles.at[i].change = (tile_change){0};
    }
}

void sl_batch_publish(write_batch *batch)
{
    if (batch->tiles.count == 0)
        return;
    terrain *terrain = batch->terrain;
    sl_jobs_run(terrain->jobs, "terrain.publish", summarize_tiles, batch,
                divide_up(batch->tiles.count, TILES_PER_BLOCK));
    for (uint32_t i = 0; i < batch->tiles.count; i++) {
        const batch_tile *open = &batch->tiles.at[i];
        if (!open->change.rows)
            continue;
        open->tile->edited_rows |= open->change.rows;
        sl_terrain_note_change(terrain, open->tile, open->change);
    }
    batch->tiles.count = 0;
    sl_cell_map_clear(&batch->index);
}

void sl_batch_free(write_batch *batch)
{
    sl_cell_map_free(&batch->index, batch->terrain->heap);
    ARRAY_FREE(batch->terrain->heap, batch->tiles);
}
