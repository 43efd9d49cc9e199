#include "sand/lakes/lakes.h"

#include "base/sort.h"

#include <string.h>

enum {
    TILES_PER_BLOCK = 2,
    MAX_KEPT_TILES = 4096 // that the working lists keep room for between updates
};

static void leave_lake(heap *heap, lake_part *part)
{
    lake *lake = part->lake;
    part->lake = NULL;
    part->on_shore = false;
    if (!lake)
        return;
    lake->dissolved = true;
    if (--lake->references == 0) {
        ARRAY_FREE(heap, lake->shore);
        sl_free(heap, lake, sizeof *lake);
    }
}

static void leave_lakes(heap *heap, tile_labels *labels)
{
    for (uint32_t i = 0; labels && i < labels->count; i++)
        leave_lake(heap, &labels->parts[i]);
}

static void free_labels(heap *heap, tile_labels *labels)
{
    leave_lakes(heap, labels);
    sl_free(heap, labels, labels ? labels->size : 0);
}

static void unlabel_tile(void *heap, tile *tile)
{
    free_labels(heap, tile->labels);
    tile->labels = NULL;
}

static void free_scratch(lakes *lakes)
{
    ARRAY_FREE(lakes->terrain->heap, lakes->relabelings);
    ARRAY_FREE(lakes->terrain->heap, lakes->linking);
    ARRAY_FREE(lakes->terrain->heap, lakes->flood);
}

void sl_lakes_free(lakes *lakes)
{
    if (!lakes->terrain)
        return;
    sl_terrain_visit(lakes->terrain, tiles_of(lakes->terrain->bounds), unlabel_tile, lakes->terrain->heap);
    free_scratch(lakes);
}

// Updating

static void label_tiles(void *context, uint32_t block)
{
    const lakes *lakes = context;
    const span own = block_span(block, TILES_PER_BLOCK, lakes->relabelings.count);
    for (relabeling *job = &lakes->relabelings.at[own.first]; job < lakes->relabelings.at + own.end; job++)
        job->done = sl_label_tile(lakes->terrain->heap, job->tile, &job->labels);
}

static void link_tiles(void *context, uint32_t block)
{
    const lakes *lakes = context;
    const span own = block_span(block, TILES_PER_BLOCK, lakes->linking.count);
    for (uint32_t i = own.first; i < own.end; i++)
        sl_link_tile(lakes->terrain, lakes->linking.at[i]);
}

static bool have_like_parts(const tile_labels *a, const tile_labels *b)
{
    if (!a || !b || a->count != b->count)
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (a->parts[i].material != b->parts[i].material)
            return false;
    return true;
}

// New parts that match the old ones stay in their lakes, unless linking then finds that their links differ.
static void replace_labels(heap *heap, tile *tile, tile_labels *labels)
{
    tile_labels *old = tile->labels;
    for (uint32_t i = have_like_parts(old, labels) ? labels->count : 0; i-- > 0;) {
        memcpy(labels->parts[i].links, old->parts[i].links, sizeof old->parts[i].links);
        SWAP(labels->parts[i].lake, old->parts[i].lake);
        labels->parts[i].on_shore = old->parts[i].on_shore;
    }
    free_labels(heap, old);
    tile->labels = labels;
}

// Labels the changed tiles, and takes the memory for linking. If memory runs out, no tile gains or loses a
// part.
static bool relabel(lakes *lakes)
{
    terrain *terrain = lakes->terrain;
    heap *heap = terrain->heap;
    size_t changed = 0;
    lakes->relabelings.count = 0;
    for (tile *tile = terrain->lists[LIST_UNLABELED]; tile; tile = tile->next[LIST_UNLABELED], changed++)
        if ((tile->labels || tile->page->summary[MASK_LIQUID]) &&
            !ARRAY_PUSH(heap, lakes->relabelings, (relabeling){.tile = tile}))
            return false;
    sl_jobs_run(terrain->jobs, "lakes.label", label_tiles, lakes,
                divide_up(lakes->relabelings.count, TILES_PER_BLOCK));
    bool whole = ARRAY_RESERVE(heap, lakes->linking, (1 + TILE_SIDES) * changed);
    for (uint32_t i = 0; i < lakes->relabelings.count; i++)
        whole &= lakes->relabelings.at[i].done;
    for (const relabeling *job = lakes->relabelings.at; lakes->relabelings.count > 0; job++) {
        lakes->relabelings.count--;
        if (job->labels == job->tile->labels)
            continue;
        if (whole)
            replace_labels(heap, job->tile, job->labels);
        else
            free_labels(heap, job->labels);
    }
    return whole;
}

static void queue_for_linking(lakes *lakes, cell at)
{
    tile *tile = terrain_tile(lakes->terrain, at.x, at.y);
    if (tile && tile->labels && !tile->labels->queued) {
        tile->labels->queued = true;
        lakes->linking.at[lakes->linking.count++] = tile;
    }
}

// Adds a part to its lake's shore if it has a boundary. False means no memory.
static bool list_on_shore(heap *heap, part_handle handle)
{
    lake_part *part = handle_part(handle);
    const part_boundary *boundary = &part->boundary;
    if (part->on_shore ||
        (boundary->top == NO_SURFACE && boundary->lowest_opening == NO_ROOM && !boundary->floats))
        return true;
    part->lake->shore_sorted = false;
    return part->on_shore = ARRAY_PUSH(heap, part->lake->shore, handle);
}

bool sl_lakes_update(lakes *lakes)
{
    terrain *terrain = lakes->terrain;
    if (!terrain->lists[LIST_UNLABELED])
        return true;
    if (!relabel(lakes))
        return false;
    lakes->linking.count = 0;
    for (tile *tile; (tile = terrain_list_pop(terrain, LIST_UNLABELED));) {
        tile->unlabeled_rows = 0;
        queue_for_linking(lakes, tile->at);
        for (tile_side side = 0; side < TILE_SIDES; side++)
            queue_for_linking(lakes, tile_toward(tile->at, side));
    }
    sl_jobs_run(terrain->jobs, "lakes.link", link_tiles, lakes,
                divide_up(lakes->linking.count, TILES_PER_BLOCK));
    for (uint32_t i = 0; i < lakes->linking.count; i++) {
        const tile *tile = lakes->linking.at[i];
        tile->labels->queued = false;
        if (tile->labels->links_changed)
            leave_lakes(terrain->heap, tile->labels);
        for (uint32_t index = 0; index < tile->labels->count; index++) {
            lake *lake = tile->labels->parts[index].lake;
            if (lake && !lake->dissolved && !list_on_shore(terrain->heap, (part_handle){tile, index}))
                lake->dissolved = true;
        }
    }
    lakes->revision++;
    // A new map changes every tile at once, and the lists that it needed are not kept.
    if (lakes->linking.capacity > MAX_KEPT_TILES)
        free_scratch(lakes);
    return true;
}

// Joining parts into lakes

static bool join_lake(lakes *lakes, lake *lake, part_handle handle)
{
    heap *heap = lakes->terrain->heap;
    lake_part *part = handle_part(handle);
    if (part->lake == lake)
        return true;
    leave_lake(heap, part);
    part->lake = lake;
    lake->references++;
    return list_on_shore(heap, handle) && ARRAY_PUSH(heap, lakes->flood, handle);
}

static bool flood_lake(lakes *lakes, lake *lake, part_handle first)
{
    lakes->flood.count = 0;
    if (!join_lake(lakes, lake, first))
        return false;
    while (lakes->flood.count > 0) {
        const part_handle handle = lakes->flood.at[--lakes->flood.count];
        for (tile_side side = 0; side < TILE_SIDES; side++) {
            const cell next = tile_toward(handle.tile->at, side);
            const tile *neighbor = terrain_tile(lakes->terrain, next.x, next.y);
            EACH_BIT (index, neighbor ? handle_part(handle)->links[side] : 0)
                if (!join_lake(lakes, lake, (part_handle){neighbor, (uint32_t)index}))
                    return false;
        }
    }
    return true;
}

static bool handle_precedes(const void *first, const void *second)
{
    const part_handle *a = first, *b = second;
    if (a->tile == b->tile)
        return a->index < b->index;
    return a->tile->at.x != b->tile->at.x ? a->tile->at.x < b->tile->at.x : a->tile->at.y < b->tile->at.y;
}

static lake_level measure_level(const lake *lake)
{
    lake_level level = {.top = NO_SURFACE};
    for (uint32_t i = 0; i < lake->shore.count; i++) {
        const part_boundary *boundary = &handle_part(lake->shore.at[i])->boundary;
        level.top = min_i(level.top, boundary->top);
        level.layered |= boundary->layered;
    }
    uint32_t second_row = 0;
    for (uint32_t i = 0; i < lake->shore.count; i++) {
        const part_boundary *boundary = &handle_part(lake->shore.at[i])->boundary;
        const uint32_t lower = boundary->top == level.top       ? boundary->top_counts[1]
                               : boundary->top == level.top + 1 ? boundary->top_counts[0]
                                                                : 0;
        second_row += lower;
        level.width += lower + (boundary->top == level.top ? boundary->top_counts[0] : 0U);
    }
    level.below = (float)second_row / (float)max_u(level.width, 1);
    return level;
}

lake *sl_lake_of(lakes *lakes, part_handle part)
{
    lake *lake = handle_part(part)->lake;
    if (!lake || lake->dissolved) {
        lake = sl_alloc_zeroed(lakes->terrain->heap, sizeof *lake);
        if (!lake)
            return NULL;
        lake->material = handle_part(part)->material;
        lake->dissolved = !flood_lake(lakes, lake, part);
        if (lake->dissolved)
            return NULL;
    }
    if (!lake->shore_sorted)
        sl_sort_in_place(lake->shore.at, sizeof *lake->shore.at, lake->shore.count, handle_precedes);
    lake->shore_sorted = true;
    if (lake->level_revision != lakes->revision)
        lake->level = measure_level(lake);
    lake->level_revision = lakes->revision;
    return lake;
}
