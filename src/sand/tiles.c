// Choosing the tiles of a step, and opening and closing them.
#include "sand/tiles.h"
#include "platform/memory.h"

#include "sand/activity.h"
#include "sand/freezing.h"
#include "terrain/compact.h"

enum {
    MAX_SPARE_TILES = 256, // closed tiles that are kept for reuse, to save allocations
    TRIM_THRESHOLD =
        4096 // after this many tiles close at once, as in a new map, memory goes back to the system
};

// Lists the awake tiles in order of place. It leaves those that are active in the terrain's list.
static bool sort_woken(automaton *automaton)
{
    terrain *terrain = automaton->sand->terrain;
    heap *heap = terrain->heap;
    automaton->woken.count = automaton->order.count = 0;
    if (!sl_freeze_tiles(automaton->sand))
        return false;
    for (tile *tile = terrain->lists[LIST_AWAKE]; tile; tile = tile->next[LIST_AWAKE]) {
        const sort_entry entry = {(uint64_t)tile->at.x << 32 | (uint64_t)tile->at.y, automaton->woken.count};
        if (!ARRAY_PUSH(heap, automaton->woken, tile) || !ARRAY_PUSH(heap, automaton->order, entry))
            return false;
    }
    if (!ARRAY_RESERVE(heap, automaton->scratch, automaton->order.count))
        return false;
    sl_sort(automaton->order.at, automaton->order.count, automaton->scratch.at);
    return true;
}

// Gives a tile the sand's data, and lists it for closing.
static bool attach(automaton *automaton, tile *tile)
{
    heap *heap = automaton->sand->terrain->heap;
    sand_tiles *spare = &automaton->spare, *attached = &automaton->attached;
    if (!ARRAY_RESERVE(heap, *attached, attached->count + 1))
        return false;
    sand_tile *open = spare->count > 0 ? spare->at[--spare->count] : sl_alloc(heap, sizeof *open);
    if (!open)
        return false;
    open->tile = tile;
    open->opened = automaton->opening - 1;
    open->awake = false;
    open->is_new = true;
    tile->attachment = attached->at[attached->count++] = open;
    tile->edited_rows = UINT64_MAX;
    return true;
}

// Includes a tile that has the sand's data in this opening.
static inline bool keep_open(automaton *automaton, sand_tile *open)
{
    if (open->opened == automaton->opening)
        return true;
    terrain *terrain = automaton->sand->terrain;
    const bool is_packed = terrain->pages.packed_count > 0 && !open->tile->page->cells;
    if ((is_packed && !sl_terrain_own_page(terrain, open->tile)) ||
        !ARRAY_PUSH(terrain->heap, automaton->open, open))
        return false;
    open->opened = automaton->opening;
    open->awake = false;
    atomic_store_explicit(&open->reachable, false, memory_order_relaxed);
    return true;
}

static sand_tile *open_tile(automaton *automaton, cell at)
{
    tile *tile = sl_terrain_make_tile(automaton->sand->terrain, at);
    return tile && (tile->attachment || attach(automaton, tile)) && keep_open(automaton, sand_tile_of(tile))
               ? sand_tile_of(tile)
               : NULL;
}

static bool open_around(automaton *automaton, const tile *tile)
{
    // The tile opened last is usually the one above, which has found six of the nine already.
    const sand_tile *last =
        automaton->awake.count > 0 ? automaton->awake.at[automaton->awake.count - 1] : NULL;
    const bool follows = last && last->neighbors[2][1]->tile == tile;
    sand_tile *middle = follows ? last->neighbors[2][1] : open_tile(automaton, tile->at);
    if (!middle || !ARRAY_PUSH(automaton->sand->terrain->heap, automaton->awake, middle))
        return false;
    middle->awake = true;
    atomic_store_explicit(&middle->reachable, true, memory_order_relaxed);
    if (follows)
        memcpy(middle->neighbors, &last->neighbors[1], 2 * sizeof *middle->neighbors);
    for (int32_t row = follows ? 2 : 0; row < 3; row++) {
        for (int32_t column = 0; column < 3; column++) {
            middle->neighbors[row][column] =
                open_tile(automaton, (cell){tile->at.x + column - 1, tile->at.y + row - 1});
            if (!middle->neighbors[row][column])
                return false;
        }
    }
    return true;
}

// Lists the stack and the pair that start at an awake tile, if there are any.
static bool assign_to_blocks(automaton *automaton, sand_tile *tile)
{
    heap *heap = automaton->sand->terrain->heap;
    const cell at = tile->tile->at;
    if (!tile->neighbors[2][1]->awake && !ARRAY_PUSH(heap, automaton->stacks, tile))
        return false;
    if (at.x & 1 && tile->neighbors[1][0]->awake)
        return true;
    const tile_pair pair = {
        {tile, !(at.x & 1) && tile->neighbors[1][2]->awake ? tile->neighbors[1][2] : NULL}};
    return ARRAY_PUSH(heap, automaton->pairs[(at.x & 2) | (at.y & 1)], pair);
}

bool sl_open_tiles(automaton *automaton)
{
    terrain *terrain = automaton->sand->terrain;
    automaton->opening++;
    automaton->awake.count = automaton->open.count = automaton->stacks.count = 0;
    for (int color = 0; color < CHECKER_PASSES; color++)
        automaton->pairs[color].count = 0;
    if (!sort_woken(automaton))
        return false;
    const tile *const first_listed = terrain->lists[LIST_AWAKE];
    for (uint32_t i = 0; i < automaton->order.count; i++)
        sl_wake_above(automaton->sand, automaton->woken.at[automaton->order.at[i].value]);
    if (terrain->lists[LIST_AWAKE] != first_listed && !sort_woken(automaton))
        return false;

    // All tiles are tested before any is opened, because opening may replace pages.
    sl_find_idle_tiles(automaton);
    prefetch_tiles(&automaton->attached);
    for (uint32_t i = 0; i < automaton->order.count; i++) {
        const tile *tile = automaton->woken.at[automaton->order.at[i].value];
        if (tile && !open_around(automaton, tile))
            return false;
    }
    for (uint32_t i = 0; i < automaton->awake.count; i++)
        if (!assign_to_blocks(automaton, automaton->awake.at[i]))
            return false;
    return true;
}

static void copy_page(void *context, uint32_t block)
{
    const page_copy *copy = &((const automaton *)context)->copies.at[block];
    sl_page_copy(copy->to, copy->from);
}

// Gives a tile a new page, and lists the copy that must follow.
static bool unshare_page(automaton *automaton, sand_tile *open)
{
    terrain *terrain = automaton->sand->terrain;
    if (!ARRAY_RESERVE(terrain->heap, automaton->copies, automaton->copies.count + 1))
        return false;
    page *own = sl_page_create(&terrain->pages);
    if (!own)
        return false;
    automaton->copies.at[automaton->copies.count++] = (page_copy){own, open->tile->page};
    open->tile->page = own;
    open->cells = own->cells;
    open->shares_page = false;
    return true;
}

bool sl_own_pages(automaton *automaton)
{
    terrain *terrain = automaton->sand->terrain;
    const box enclosure = tiles_of(terrain->enclosure);
    bool whole = true;
    automaton->copies.count = 0;
    automaton->any_reactive = false;
    prefetch_tiles(&automaton->open);
    for (uint32_t i = 0; whole && i < automaton->open.count; i++) {
        sand_tile *open = automaton->open.at[i];
        automaton->any_reactive |= open->reactive;
        if (open->shares_page && atomic_load_explicit(&open->reachable, memory_order_relaxed) &&
            box_holds(enclosure, open->tile->at))
            whole = unshare_page(automaton, open);
        // Owning a page that is not shared only keeps it from being packed.
        if (!open->shares_page && has_budget(&terrain->pages))
            (void)sl_terrain_own_page(terrain, open->tile);
    }
    sl_jobs_run(terrain->jobs, "sand.copy", copy_page, automaton, automaton->copies.count);
    for (uint32_t i = 0; i < automaton->copies.count; i++)
        sl_page_release(&terrain->pages, automaton->copies.at[i].from);
    while (whole && terrain_list_pop(terrain, LIST_AWAKE))
        continue;
    return whole;
}

void sl_close_tiles(automaton *automaton)
{
    terrain *terrain = automaton->sand->terrain;
    if (automaton->open.count > 0)
        (void)ARRAY_RESERVE(terrain->heap, automaton->spare, MAX_SPARE_TILES);
    if (automaton->attached.count == automaton->open.count)
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < automaton->attached.count; i++) {
        sand_tile *open = automaton->attached.at[i];
        if (open->opened == automaton->opening) {
            automaton->attached.at[kept++] = open;
            continue;
        }
        open->tile->attachment = NULL;
        sl_terrain_deduplicate_page(terrain, open->tile);
        if (automaton->spare.count < automaton->spare.capacity)
            automaton->spare.at[automaton->spare.count++] = open;
        else
            sl_free(terrain->heap, open, sizeof *open);
    }
    if (automaton->attached.count - kept > TRIM_THRESHOLD)
        sl_heap_trim(terrain->heap);
    automaton->attached.count = kept;
}
