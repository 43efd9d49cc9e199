#include "terrain/batch.h"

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
