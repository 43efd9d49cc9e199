#include "coupling/selection.h"

#include "base/sort.h"

void sl_selection_free(selection *selection)
{
    sl_cell_map_free(&selection->tiles, selection->terrain->heap);
    ARRAY_FREE(selection->terrain->heap, selection->patches);
}

// Returns the rows of a tile, until the next call. Null means no memory.
static uint64_t *rows_of(selection *selection, cell tile)
{
    uint32_t number = cell_map_find(&selection->tiles, tile);
    if (number != NOT_IN_MAP)
        return selection->patches.at[number].rows;
    heap *heap = selection->terrain->heap;
    if (!ARRAY_RESERVE(heap, selection->patches, selection->patches.count + 1) ||
        sl_cell_map_add(&selection->tiles, heap, tile) == NOT_IN_MAP) {
        selection->failed = true;
        return NULL;
    }
    number = selection->patches.count++;
    selection->patches.at[number] = (patch){.origin = {tile.x * TILE, tile.y * TILE}};
    return selection->patches.at[number].rows;
}

static void select_word(selection *selection, int32_t tile_x, int32_t y, uint64_t pixels)
{
    uint64_t *rows = pixels ? rows_of(selection, (cell){tile_x, y >> TILE_SHIFT}) : NULL;
    if (rows)
        rows[y & (TILE - 1)] |= pixels;
}

void sl_select_row(selection *selection, int32_t x, int32_t y, uint64_t pixels)
{
    const int32_t shift = x & (TILE - 1);
    select_word(selection, x >> TILE_SHIFT, y, pixels << shift);
    if (shift > 0)
        select_word(selection, (x >> TILE_SHIFT) + 1, y, pixels >> (TILE - shift));
}

void sl_selection_merge(selection *into, const selection *from)
{
    into->failed |= from->failed;
    for (uint32_t i = 0; i < from->patches.count; i++) {
        uint64_t *rows = rows_of(into, from->tiles.cells.at[i]);
        for (int32_t y = 0; rows && y < TILE; y++)
            rows[y] |= from->patches.at[i].rows[y];
    }
}

// Goes up from a tile for as long as that adds any pixel.
static void climb_from(selection *selection, cell tile)
{
    uint64_t columns = 0;
    for (uint64_t *rows; (rows = rows_of(selection, tile)); tile.y--) {
        const uint64_t *liquid = terrain_page(selection->terrain, tile.x, tile.y)->masks[MASK_LIQUID];
        for (int32_t y = TILE - 1; y >= 0; y--)
            columns = rows[y] |= columns & liquid[y];
        const uint32_t above = cell_map_find(&selection->tiles, (cell){tile.x, tile.y - 1});
        columns &= terrain_word(selection->terrain, MASK_LIQUID, tile.x, tile.y * TILE - 1);
        if (above != NOT_IN_MAP)
            columns &= ~selection->patches.at[above].rows[TILE - 1];
        if (!columns)
            return;
    }
}

void sl_select_liquid_above(selection *selection)
{
    for (uint32_t i = selection->patches.count; i-- > 0;)
        climb_from(selection, selection->tiles.cells.at[i]);
}

static uint64_t key_of(const patch *patch, lift_order order)
{
    const uint64_t lowest_first =
        (uint64_t)(uint32_t)(INT32_MAX - patch->origin.y) << 32 | (uint32_t)patch->origin.x;
    return order == LOWEST_FIRST ? lowest_first : ~lowest_first;
}

static uint32_t count_pixels(const patch *patch)
{
    int32_t count = 0;
    for (int32_t y = 0; y < TILE; y++)
        count += patch->rows[y] ? count_bits(patch->rows[y]) : 0;
    return (uint32_t)count;
}

// Copies the patches that have pixels in their order, until they are sure to fill `room` particles. False
// means no memory.
static bool take_in_order(const selection *selection, lift_order order, int32_t size, uint32_t room,
                          patch_array *taken)
{
    heap *heap = selection->terrain->heap;
    const uint32_t count = selection->patches.count;
    ARRAY(sort_entry) entries = {0}; // and as many again for the sort's scratch
    if (!ARRAY_RESERVE(heap, *taken, count) || !ARRAY_RESERVE(heap, entries, 2 * count) || !entries.at)
        return false;
    for (uint32_t i = 0; i < count; i++)
        entries.at[i] = (sort_entry){key_of(&selection->patches.at[i], order), i};
    sl_sort(entries.at, count, entries.at + count);
    for (uint32_t i = 0; i < count && room > 0; i++) {
        const patch *next = &selection->patches.at[entries.at[i].value];
        const uint32_t particles = divide_up(count_pixels(next), (uint32_t)(size * size));
        if (particles == 0)
            continue;
        taken->at[taken->count] = *next;
        taken->at[taken->count++].size = size;
        room -= min_u(particles, room);
    }
    ARRAY_FREE(heap, entries);
    return true;
}

typedef struct eraser {
    const write_batch *batch;
    const patch *patches;
} eraser;

static void erase_patch(void *context, uint32_t index)
{
    const eraser *eraser = context;
    const patch *patch = &eraser->patches[index];
    batch_tile *open = batch_find(eraser->batch, tile_of(patch->origin));
    if (patch->count > 0)
        sl_batch_erase(open, patch->rows);
}

static bool lift_patches(coupling *coupling, patch_array *patches, packing *packing)
{
    write_batch *batch = coupling_batch(coupling);
    bool whole = sl_stage_particles(coupling, packing, patches);
    for (uint32_t i = 0; i < patches->count && whole; i++)
        whole = patches->at[i].count == 0 || sl_batch_open(batch, tile_of(patches->at[i].origin));
    if (whole) {
        sl_jobs_run(coupling->jobs, "coupling.pack", erase_patch, &(eraser){batch, patches->at},
                    patches->count);
        sl_add_staged_particles(coupling, packing);
    }
    sl_batch_publish(batch);
    return whole;
}

bool sl_lift_selection(coupling *coupling, selection *selection, packing packing, int32_t size,
                       lift_order order)
{
    const uint32_t living = coupling->particles->living;
    bool whole = !selection->failed;
    if (whole && selection->patches.count > 0 && living < packing.limit) {
        patch_array patches = {0};
        whole = take_in_order(selection, order, size, packing.limit - living, &patches) &&
                lift_patches(coupling, &patches, &packing);
        ARRAY_FREE(coupling->heap, patches);
    }
    sl_selection_free(selection);
    return whole;
}
