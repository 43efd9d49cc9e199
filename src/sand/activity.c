// Finding the awake tiles in which nothing can happen, and the sleeping tiles that must fall.
#include "sand/activity.h"

enum {
    TILES_PER_BLOCK = 32
};

// Caches the results for the last page, because a painted area repeats one page many times, and for the last
// enclosed tile, because tiles are tested from the bottom up.
typedef struct activity_filter {
    const automaton *automaton;
    const page *inert, *resting;
    cell enclosed;
    bool dropping;
} activity_filter;

// Returns true if a reactive pixel lies in any row of sub-cells that has one of `rows`.
static bool has_reactive(const automaton *automaton, const page *page, uint64_t rows)
{
    uint32_t planes = 0;
    EACH_BIT (band, nonzero_bytes(rows)) {
        for (int32_t i = band * SUBCELL; i < (band + 1) * SUBCELL; i++) {
            subcell scratch;
            const uint8_t *materials = page_subcell(page, i, &scratch)->material;
            for (uint64_t rest = UINT64_MAX; rest;) {
                const uint32_t material = materials[lowest_bit(rest)];
                planes |= automaton->behaviors.of[material].planes;
                rest &= ~bytes_equal_to(load_bytes(materials), material);
            }
        }
    }
    return planes >> PLANE_REACTIVE & 1;
}

static bool is_all_resting(const page *page, uint32_t material)
{
    for (int32_t i = 0; i < TILE; i++) {
        subcell scratch;
        const subcell *cell = page_subcell(page, i, &scratch);
        uint32_t different = 0;
        for (int32_t p = 0; p < SUBCELL * SUBCELL; p++)
            different |= (cell->material[p] ^ material) | packed_state(cell->packed_color[p]);
        if (different)
            return false;
    }
    return true;
}

// Returns those of the columns whose unbroken run of loose pixels, from the top of `tile` down, ends over a
// hole. A body or particle liquid is no hole, though it has no pixels.
static uint64_t columns_over_holes(const sand *sand, const tile *tile, uint64_t columns)
{
    const terrain *terrain = sand->terrain;
    uint64_t dropping = 0,
             liquid_above = terrain_word(terrain, MASK_LIQUID, tile->at.x, tile->at.y * TILE - 1);
    // The row under an open edge is a hole.
    const int32_t end_row = min_i(terrain->bounds.y1 + 1, terrain->enclosure.y1);
    for (cell at = tile->at; columns; at.y++) {
        const struct tile *here = terrain_tile(terrain, at.x, at.y);
        const page *page = here ? here->page : terrain->air;
        barriers barriers;
        bool has_barriers = false;
        // A sleeping tile is at rest, so only its first row can be a hole.
        const int32_t rows = here && here->listed >> LIST_AWAKE & 1 ? TILE : 1;
        for (int32_t y = 0; y < rows && columns && at.y * TILE + y < end_row; y++) {
            const uint64_t gaps = columns & ~page->masks[MASK_SOLID][y] & ~page->masks[MASK_LIQUID][y];
            if (gaps && !has_barriers)
                sand->mover.source.find(sand->mover.source.context, at, &barriers);
            has_barriers |= gaps != 0;
            if (gaps)
                dropping |= gaps & ~(liquid_above & (barriers.cover[y] | barriers.wet[y])) &
                            ~(~liquid_above & barriers.skin[y]);
            columns &= page->masks[MASK_LOOSE][y] & ~gaps;
            liquid_above = page->masks[MASK_LIQUID][y];
        }
        if (rows < TILE || (at.y + 1) * TILE > terrain->bounds.y1)
            break;
    }
    return dropping;
}

// Returns true for a tile deep inside one resting material. If such tiles were opened, every tile of a
// painted ocean would need a page of its own.
static bool is_buried(activity_filter *filter, const tile *tile)
{
    const terrain *terrain = filter->automaton->sand->terrain;
    if (~tile->page->masks[MASK_LOOSE][0])
        return false;
    const uint32_t material = page_pixel(tile->page, 0, 0).material;
    if (filter->automaton->behaviors.of[material].planes >> PLANE_REACTIVE & 1)
        return false;
    const page *around[9];
    for (int32_t i = 0; i < 9; i++) {
        around[i] = terrain_page(terrain, tile->at.x + i % 3 - 1, tile->at.y + i / 3 - 1);
        if (~around[i]->masks[MASK_LOOSE][0] || page_pixel(around[i], 0, 0).material != material)
            return false;
    }
    for (int32_t i = 0; i < 9; i++) {
        if (around[i] != filter->resting && !is_all_resting(around[i], material))
            return false;
        filter->resting = around[i];
    }
    // It must fall together with what is under it, however deep inside it lies.
    if (filter->enclosed.x != tile->at.x || filter->enclosed.y != tile->at.y + 1)
        filter->dropping = terrain->materials.kinds[material] != SILT_KIND_GAS &&
                           columns_over_holes(filter->automaton->sand, tile, UINT64_MAX) != 0;
    filter->enclosed = tile->at;
    return !filter->dropping;
}

static bool may_act(activity_filter *filter, const tile *tile)
{
    const page *page = tile->page;
    if (page->summary[MASK_LOOSE])
        return ~page->summary[MASK_LOOSE] || !is_buried(filter, tile);
    if (page == filter->automaton->sand->terrain->air || page == filter->inert)
        return false;
    if (tile->attachment && ~tile->edited_rows)
        return sand_tile_of(tile)->reactive_rows & ~tile->edited_rows ||
               has_reactive(filter->automaton, page, tile->edited_rows);
    if (has_reactive(filter->automaton, page, UINT64_MAX))
        return true;
    filter->inert = page;
    return false;
}

// Moves a place in the order on to the start of a column of tiles.
static uint32_t column_start(const automaton *automaton, uint32_t place)
{
    const sort_entry *order = automaton->order.at;
    while (place > 0 && place < automaton->order.count &&
           order[place].key >> 32 == order[place - 1].key >> 32)
        place++;
    return place;
}

// A block takes the whole of each column that starts in it, so that the filter's cache serves all of a
// column.
static void test_tiles(void *context, uint32_t block)
{
    const automaton *automaton = context;
    const span own = block_span(block, TILES_PER_BLOCK, automaton->order.count);
    const sort_entry *order = automaton->order.at;
    if (own.first > 0 && order[own.first - 1].key >> 32 == order[own.end - 1].key >> 32)
        return;
    activity_filter filter = {.automaton = automaton};
    for (uint32_t i = column_start(automaton, own.end), first = column_start(automaton, own.first);
         i-- > first;) {
        tile **tile = &automaton->woken.at[order[i].value];
        if (may_act(&filter, *tile))
            continue;
        (*tile)->needs_leveling = false;
        *tile = NULL;
    }
}

void sl_find_idle_tiles(automaton *automaton)
{
    sl_jobs_run(automaton->sand->terrain->jobs, "sand.sift", test_tiles, automaton,
                divide_up(automaton->order.count, TILES_PER_BLOCK));
}

void sl_wake_above(const sand *sand, const tile *tile)
{
    terrain *terrain = sand->terrain;
    struct tile *above = terrain_tile(terrain, tile->at.x, tile->at.y - 1);
    if (!above || above->listed >> LIST_AWAKE & 1)
        return;
    uint64_t columns = columns_over_holes(sand, tile, above->page->masks[MASK_LOOSE][TILE - 1]);
    while (above && columns & above->page->masks[MASK_LOOSE][TILE - 1]) {
        terrain_list_add(terrain, LIST_AWAKE, above);
        for (int32_t y = 0; y < TILE; y++)
            columns &= above->page->masks[MASK_LOOSE][y];
        above = terrain_tile(terrain, above->at.x, above->at.y - 1);
    }
}
