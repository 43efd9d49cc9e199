// Finding and filling the entries of the log of cuts.
#include "terrain/cuts.h"

// The index is built when it is needed, so a snapshot or a checkpoint has only the entries to restore.
static bool index_entries(cut_log *log, heap *heap)
{
    for (; log->indexed < log->tiles.count; log->indexed++) {
        const uint32_t number = sl_cell_map_add(&log->index, heap, log->tiles.at[log->indexed].at);
        if (number == NOT_IN_MAP || !ARRAY_RESERVE(heap, log->entries, number + 1))
            return false;
        log->entries.at[number] = log->indexed;
    }
    return true;
}

// Returns a tile's entry, which it adds if there is none. Null means no memory.
static cut_tile *entry_for(terrain *terrain, cell at)
{
    cut_log *log = &terrain->cuts;
    if (!index_entries(log, terrain->heap))
        return NULL;
    const uint32_t number = cell_map_find(&log->index, at);
    if (number != NOT_IN_MAP)
        return &log->tiles.at[log->entries.at[number]];
    if (!ARRAY_PUSH(terrain->heap, log->tiles, (cut_tile){.at = at}))
        return NULL;
    return &log->tiles.at[log->tiles.count - 1];
}

bool sl_cuts_note_reaction(terrain *terrain, cell tile, const uint64_t made[TILE])
{
    if (!terrain_logs_cuts(terrain) || !box_holds(tiles_of(terrain->bounds), tile))
        return true;
    const page *page = terrain_page(terrain, tile.x, tile.y);
    uint64_t any = 0;
    for (int32_t y = 0; y < TILE; y++)
        any |= page_ground(page, y) | made[y];
    if (!any)
        return true;
    cut_tile *entry = entry_for(terrain, tile);
    for (int32_t y = 0; entry && y < TILE; y++) {
        entry->had[y] |= page_ground(page, y);
        entry->made[y] |= made[y];
    }
    return entry;
}

bool sl_cuts_note_tile(terrain *terrain, cell tile)
{
    static const uint64_t NOTHING[TILE];
    return sl_cuts_note_reaction(terrain, tile, NOTHING);
}

bool sl_cuts_note_product(terrain *terrain, cell at, pixel product)
{
    const bool becomes_ground = is_ground(&terrain->materials, product);
    if (!terrain_logs_cuts(terrain) ||
        becomes_ground == is_ground(&terrain->materials, terrain_pixel(terrain, at)))
        return true;
    uint64_t made[TILE] = {0};
    made[at.y % TILE] = becomes_ground ? bit(at.x % TILE) : 0;
    return sl_cuts_note_reaction(terrain, tile_of(at), made);
}

bool sl_cuts_copy(terrain *to, const terrain *from, box tiles, cell shift)
{
    for (uint32_t i = 0; i < from->cuts.tiles.count && terrain_logs_cuts(to); i++) {
        cut_tile copy = from->cuts.tiles.at[i];
        if (!box_holds(tiles, copy.at))
            continue;
        copy.at = (cell){copy.at.x + shift.x, copy.at.y + shift.y};
        if (!ARRAY_PUSH(to->heap, to->cuts.tiles, copy))
            return false;
    }
    return true;
}

void sl_cuts_forget(terrain *terrain, box tiles, uint32_t end)
{
    cut_log *log = &terrain->cuts;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < log->tiles.count; i++)
        if (i >= end || !box_holds(tiles, log->tiles.at[i].at))
            log->tiles.at[kept++] = log->tiles.at[i];
    sl_cuts_truncate(terrain, kept);
}

void sl_cuts_truncate(terrain *terrain, uint32_t count)
{
    terrain->cuts.tiles.count = count;
    terrain->cuts.indexed = 0;
    sl_cell_map_clear(&terrain->cuts.index);
}
