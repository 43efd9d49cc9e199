// Choosing the tiles of a step, and opening and closing them.
#include "platform/memory.h"
#include "sand/automaton.h"
#include "terrain/compact.h"

enum {
    MAX_SPARE_TILES = 256,
    MASS_CLOSING = 4096 // tiles at once, as when a large new map falls asleep
};

static bool has_lively(const automaton *automaton, const page *page)
{
    uint32_t planes = 0;
    for (int32_t i = 0; i < TILE; i++) {
        subcell scratch;
        const subcell *cell = page_subcell(page, i, &scratch);
        for (int32_t p = 0; p < SUBCELL * SUBCELL; p++)
            planes |= automaton->behaviors.of[cell->material[p]].planes;
    }
    return planes >> PLANE_LIVELY & 1;
}

static bool is_all_resting(const page *page, uint32_t material)
{
    for (int32_t i = 0; i < TILE; i++) {
        subcell scratch;
        const subcell *cell = page_subcell(page, i, &scratch);
        uint32_t odd = 0;
        for (int32_t p = 0; p < SUBCELL * SUBCELL; p++)
            odd |= (cell->material[p] ^ material) | packed_state(cell->packed_color[p]);
        if (odd)
            return false;
    }
    return true;
}

// Of the given columns, those whose unbroken run of loose pixels from the top of `tile` ends over a hole.
static uint64_t columns_over_holes(const terrain *terrain, const tile *tile, uint64_t columns)
{
    uint64_t dropping = 0;
    for (cell at = tile->at; columns; at.y++) {
        const struct tile *here = terrain_tile(terrain, at.x, at.y);
        const page *page = here ? here->page : terrain->air;
        // A sleeping tile is at rest, so only its first row can be a hole.
        const int32_t rows = here && here->listed >> LIST_AWAKE & 1 ? TILE : 1;
        for (int32_t y = 0; y < rows && columns && at.y * TILE + y < terrain->bounds.y1 + !terrain->walled;
             y++) {
            dropping |= columns & ~page->masks[MASK_SOLID][y] & ~page->masks[MASK_LIQUID][y];
            columns &= page->masks[MASK_LOOSE][y] & ~dropping;
        }
        if (rows < TILE || (at.y + 1) * TILE > terrain->bounds.y1)
            break;
    }
    return dropping;
}

// Remembers the verdict on the last page, since a painted area is one page many times over, and on the last
// enclosed tile, since tiles are judged from the bottom up.
typedef struct judge {
    const automaton *automaton;
    const page *inert, *resting;
    cell enclosed;
    bool dropping;
} judge;

// True deep inside one material. Opening such tiles would give each of a painted ocean's a page of its own.
static bool is_buried(judge *judge, const tile *tile)
{
    const terrain *terrain = judge->automaton->sand->terrain;
    if (~tile->page->masks[MASK_LOOSE][0])
        return false;
    const uint32_t material = page_pixel(tile->page, 0, 0).material;
    if (judge->automaton->behaviors.of[material].planes >> PLANE_LIVELY & 1)
        return false;
    const page *around[9];
    for (int32_t i = 0; i < 9; i++) {
        around[i] = terrain_page(terrain, tile->at.x + i % 3 - 1, tile->at.y + i / 3 - 1);
        if (~around[i]->masks[MASK_LOOSE][0] || page_pixel(around[i], 0, 0).material != material)
            return false;
    }
    for (int32_t i = 0; i < 9; i++) {
        if (around[i] != judge->resting && !is_all_resting(around[i], material))
            return false;
        judge->resting = around[i];
    }
    // It must fall together with what is under it, however deep inside it lies.
    if (judge->enclosed.x != tile->at.x || judge->enclosed.y != tile->at.y + 1)
        judge->dropping = terrain->materials.kinds[material] != SILT_KIND_GAS &&
                          columns_over_holes(terrain, tile, UINT64_MAX) != 0;
    judge->enclosed = tile->at;
    return !judge->dropping;
}

static bool may_act(judge *judge, const tile *tile)
{
    const page *page = tile->page;
    if (page->summary[MASK_LOOSE])
        return ~page->summary[MASK_LOOSE] || !is_buried(judge, tile);
    if (page == judge->automaton->sand->terrain->air || page == judge->inert)
        return false;
    if (tile->sand && !tile->stale_rows) {
        uint64_t lively = 0;
        for (int32_t y = 0; y < TILE; y++)
            lively |= tile->sand->rows[y].planes[PLANE_LIVELY];
        return lively != 0;
    }
    if (has_lively(judge->automaton, page))
        return true;
    judge->inert = page;
    return false;
}

// When the foot of a column gives way, all of it must fall in the same step, or it would part at tile
// borders.
static void wake_above(terrain *terrain, const tile *tile)
{
    struct tile *above = terrain_tile(terrain, tile->at.x, tile->at.y - 1);
    if (!above || above->listed >> LIST_AWAKE & 1)
        return;
    uint64_t columns = columns_over_holes(terrain, tile, above->page->masks[MASK_LOOSE][TILE - 1]);
    while (above && columns & above->page->masks[MASK_LOOSE][TILE - 1]) {
        terrain_list_add(terrain, LIST_AWAKE, above);
        for (int32_t y = 0; y < TILE; y++)
            columns &= above->page->masks[MASK_LOOSE][y];
        above = terrain_tile(terrain, above->at.x, above->at.y - 1);
    }
}

// Lists the awake tiles in order of place, leaving the terrain's list as it is.
static bool sort_woken(automaton *automaton)
{
    terrain *terrain = automaton->sand->terrain;
    heap *heap = terrain->heap;
    automaton->woken.count = automaton->order.count = 0;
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

static sand_tile *open_tile(automaton *automaton, cell at)
{
    terrain *terrain = automaton->sand->terrain;
    tile *tile = sl_terrain_make_tile(terrain, at);
    if (!tile)
        return NULL;
    if (!tile->sand) {
        if (!ARRAY_RESERVE(terrain->heap, automaton->open, automaton->open.count + 1))
            return NULL;
        sand_tiles *spare = &automaton->spare;
        tile->sand =
            spare->count > 0 ? spare->at[--spare->count] : sl_alloc(terrain->heap, sizeof(sand_tile));
        if (!tile->sand)
            return NULL;
        tile->sand->tile = tile;
        tile->sand->opened = 0;
        tile->stale_rows = UINT64_MAX;
        automaton->open.at[automaton->open.count++] = tile->sand;
    }
    sand_tile *open = tile->sand;
    if (open->opened != automaton->opening) {
        const bool in_wall = terrain->walled && !box_holds(tiles_of(terrain->bounds), at);
        if (!in_wall && !sl_terrain_own_page(terrain, tile))
            return NULL;
        open->opened = automaton->opening;
        open->cells = tile->page->cells;
        open->awake = false;
    }
    return open;
}

static bool open_around(automaton *automaton, const tile *tile)
{
    // The tile opened last is usually the one above, which has found six of the nine already.
    const sand_tile *last =
        automaton->awake.count > 0 ? automaton->awake.at[automaton->awake.count - 1] : NULL;
    const bool follows = last && last->near[2][1]->tile == tile;
    sand_tile *middle = follows ? last->near[2][1] : open_tile(automaton, tile->at);
    if (!middle || !ARRAY_PUSH(automaton->sand->terrain->heap, automaton->awake, middle))
        return false;
    middle->awake = true;
    if (follows)
        memcpy(middle->near, &last->near[1], 2 * sizeof *middle->near);
    for (int32_t row = follows ? 2 : 0; row < 3; row++) {
        for (int32_t column = 0; column < 3; column++) {
            middle->near[row][column] =
                open_tile(automaton, (cell){tile->at.x + column - 1, tile->at.y + row - 1});
            if (!middle->near[row][column])
                return false;
        }
    }
    return true;
}

// Lists the stack and the pair that an awake tile begins, if it does.
static bool assign_to_blocks(automaton *automaton, sand_tile *tile)
{
    heap *heap = automaton->sand->terrain->heap;
    const cell at = tile->tile->at;
    if (!tile->near[2][1]->awake && !ARRAY_PUSH(heap, automaton->stacks, tile))
        return false;
    if (at.x & 1 && tile->near[1][0]->awake)
        return true;
    const tile_pair pair = {{tile, !(at.x & 1) && tile->near[1][2]->awake ? tile->near[1][2] : NULL}};
    return ARRAY_PUSH(heap, automaton->pairs[(at.x & 2) | (at.y & 1)], pair);
}

bool sl_open_tiles(automaton *automaton)
{
    terrain *terrain = automaton->sand->terrain;
    automaton->opening++;
    automaton->awake.count = automaton->stacks.count = 0;
    for (int color = 0; color < CHECKER_PASSES; color++)
        automaton->pairs[color].count = 0;
    if (!sort_woken(automaton))
        return false;
    const tile *const first_listed = terrain->lists[LIST_AWAKE];
    for (uint32_t i = 0; i < automaton->order.count; i++)
        wake_above(terrain, automaton->woken.at[automaton->order.at[i].value]);
    if (terrain->lists[LIST_AWAKE] != first_listed && !sort_woken(automaton))
        return false;

    // All are judged before any is opened, because opening replaces the pages that the judge remembers.
    judge judge = {.automaton = automaton};
    uint32_t first = automaton->order.count;
    for (uint32_t i = automaton->order.count; i-- > 0;) {
        tile *tile = automaton->woken.at[automaton->order.at[i].value];
        if (may_act(&judge, tile))
            automaton->order.at[--first] = automaton->order.at[i];
        else
            tile->needs_leveling = false;
    }
    for (uint32_t i = first; i < automaton->order.count; i++)
        if (!open_around(automaton, automaton->woken.at[automaton->order.at[i].value]))
            return false;
    for (uint32_t i = 0; i < automaton->awake.count; i++)
        if (!assign_to_blocks(automaton, automaton->awake.at[i]))
            return false;
    while (terrain_list_pop(terrain, LIST_AWAKE))
        continue;
    return true;
}

void sl_close_tiles(automaton *automaton)
{
    terrain *terrain = automaton->sand->terrain;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < automaton->open.count; i++) {
        sand_tile *open = automaton->open.at[i];
        if (open->opened == automaton->opening) {
            automaton->open.at[kept++] = open;
            continue;
        }
        open->tile->sand = NULL;
        sl_terrain_deduplicate_page(terrain, open->tile);
        if (automaton->spare.count < automaton->spare.capacity)
            automaton->spare.at[automaton->spare.count++] = open;
        else
            sl_free(terrain->heap, open, sizeof *open);
    }
    if (automaton->open.count - kept > MASS_CLOSING)
        sl_heap_trim(terrain->heap);
    automaton->open.count = kept;
    if (kept > 0)
        (void)ARRAY_RESERVE(terrain->heap, automaton->spare, MAX_SPARE_TILES);
}
