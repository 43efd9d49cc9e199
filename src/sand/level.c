// Moving the pixels of a traced body of liquid toward its level.
#include "sand/level.h"

#include "sand/pixels.h"
#include "sand/trace.h"

enum {
    PIXELS_PER_STEP = 32, // that move to level one body of water
    MIN_PERIOD = 4,       // steps between levellings; a discharge runs in every step
    MAX_PERIOD = 24,      // steps, so that even a huge lake is seen to move
    WORK_PER_STEP = 2048, // rows; a costlier levelling is done less often, and moves more
    MIN_HEAD = 4,         // px under the surface, for a row to discharge
    MAX_DRAWDOWN = 4,     // px a step that discharge takes off the surface
    MAX_DISCHARGE = 32    // px in one levelling
};

// The fraction of the speed of a free jet, sqrt(2 g h), at which a row discharges.
static const float DISCHARGE_COEFFICIENT = 0.5F;

void sl_leveler_free(leveler *leveler, heap *heap)
{
    if (!leveler)
        return;
    ARRAY_FREE(heap, leveler->traced_tiles);
    ARRAY_FREE(heap, leveler->seeds);
    ARRAY_FREE(heap, leveler->neighbours);
    ARRAY_FREE(heap, leveler->submerged);
    ARRAY_FREE(heap, leveler->sources);
    ARRAY_FREE(heap, leveler->targets);
    ARRAY_FREE(heap, leveler->outlets);
    ARRAY_FREE(heap, leveler->source_order);
    ARRAY_FREE(heap, leveler->target_order);
    ARRAY_FREE(heap, leveler->scratch);
    sl_free(heap, leveler, sizeof *leveler);
}

// Ranks the sites whose head, times `sign`, is under `limit`. Ties go by chance, or the liquid would drift.
static uint32_t rank_sites(leveler *leveler, const sites *sites, int32_t sign, int32_t limit,
                           sort_entry *order)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < sites->count; i++) {
        const site site = sites->at[i];
        const uint64_t rank = (uint64_t)((int64_t)sign * site.head - INT32_MIN);
        if (sign * site.head < limit)
            order[count++] = (sort_entry){
                rank << 32 | (uint32_t)random_at(leveler->automaton->rules.key, site.at.x, site.at.y), i};
    }
    sl_sort(order, count, leveler->scratch.at);
    return count;
}

static bool holds_liquid(const leveler *leveler, cell at)
{
    return terrain_pixel(leveler->terrain, at).material == leveler->material;
}

// What was at the target goes on top of the lighter liquid, and what was there fills the source's place.
static bool move_pixel(leveler *leveler, site source, site target)
{
    terrain *terrain = leveler->terrain;
    const cell top = {target.at.x, target.top};
    if (!holds_liquid(leveler, source.at) || !sl_is_free(leveler, top) ||
        !sl_terrain_make_writable(terrain, source.at) || !sl_terrain_make_writable(terrain, target.at) ||
        !sl_terrain_make_writable(terrain, top))
        return false;
    const pixel liquid = terrain_pixel(terrain, source.at), lifted = terrain_pixel(terrain, target.at);
    sl_terrain_set(terrain, source.at, terrain_pixel(terrain, top));
    if (top.y != target.at.y)
        sl_terrain_set(terrain, top, lifted);
    sl_terrain_set(terrain, target.at, liquid);
    return true;
}

static int32_t highest_head(const sites *sources)
{
    int32_t highest = INT32_MAX;
    for (uint32_t i = 0; i < sources->count; i++)
        highest = min_i(highest, sources->at[i].head);
    return highest;
}

// Sets the length of each outlet, and returns the longest.
static int32_t measure_outlets(leveler *leveler, int32_t surface)
{
    const step_rules *rules = &leveler->automaton->rules;
    const float seconds = rules->seconds * (float)leveler->period;
    const float rate =
        DISCHARGE_COEFFICIENT * leveler->automaton->behaviors.of[leveler->material].mobility * seconds;
    int32_t longest = 0;
    for (uint32_t i = 0; i < leveler->outlets.count; i++) {
        outlet *outlet = &leveler->outlets.at[i];
        const int32_t depth = max_i(outlet->at.y - surface / HEAD_ONE - MIN_HEAD, 0);
        // All rows round alike, so that the front stays smooth.
        const float rounding = (float)(rules->key & 0xffff) / 0x10000;
        const float length = rate * sqrtf(2 * rules->gravity.y * (float)depth) + rounding;
        outlet->length = (int32_t)min_f(length, MAX_DISCHARGE);
        longest = max_i(longest, outlet->length);
    }
    return longest;
}

// Walks through the ranked sources, a layer of one pixel at a time.
typedef struct source_cursor {
    uint32_t next, count;
    int32_t head, last_head; // where the current layer ends, and the last one
} source_cursor;

static site *next_source(leveler *leveler, source_cursor *cursor)
{
    for (; cursor->head <= cursor->last_head; cursor->head += HEAD_ONE, cursor->next = 0) {
        while (cursor->next < cursor->count) {
            site *source = &leveler->sources.at[leveler->source_order.at[cursor->next++].value];
            if (source->head >= cursor->head)
                break;
            if (holds_liquid(leveler, source->at))
                return source;
        }
    }
    return NULL;
}

// Goes on through any curtain that is falling past the outlet, and shuts it if there is no room beyond.
static bool advance_outlet(leveler *leveler, outlet *outlet)
{
    for (int32_t passed = 0; passed < MAX_DISCHARGE && is_falling_liquid(leveler->terrain, outlet->at);
         passed++)
        outlet->at.x += outlet->side;
    if (!sl_is_free(leveler, outlet->at))
        outlet->length = 0;
    return outlet->length > 0;
}

// The longest discharges start first, so that if the surface cannot feed them all, the deepest are served.
static void discharge(leveler *leveler)
{
    const int32_t surface = highest_head(&leveler->sources), longest = measure_outlets(leveler, surface);
    if (longest == 0)
        return;
    // They were found from left to right, and served so they would pull the liquid to the left.
    for (uint32_t i = leveler->outlets.count; i > 1; i--) {
        const uint64_t other = hash_mix(leveler->automaton->rules.key + i) % i;
        SWAP(leveler->outlets.at[i - 1], leveler->outlets.at[other]);
    }
    source_cursor cursor = {.head = surface + HEAD_ONE,
                            .last_head = surface + MAX_DRAWDOWN * (int32_t)leveler->period * HEAD_ONE};
    cursor.count = rank_sites(leveler, &leveler->sources, 1, cursor.last_head, leveler->source_order.at);
    for (int32_t length = longest; length > 0; length--) {
        for (uint32_t i = 0; i < leveler->outlets.count; i++) {
            outlet *outlet = &leveler->outlets.at[i];
            if (outlet->length < length || (outlet->at.y - 1) * HEAD_ONE <= cursor.head ||
                !advance_outlet(leveler, outlet))
                continue;
            site *source = next_source(leveler, &cursor);
            if (!source || !move_pixel(leveler, *source, (site){outlet->at, outlet->at.y, 0}))
                return;
            source->at.y++;
            source->head += HEAD_ONE;
            outlet->at.x += outlet->side;
            leveler->discharged++;
        }
    }
}

static void even_out(leveler *leveler, uint32_t moves)
{
    const sites *sources = &leveler->sources, *targets = &leveler->targets;
    const int32_t highest = highest_head(sources);
    int32_t lowest = -INT32_MAX;
    for (uint32_t i = 0; i < targets->count; i++)
        lowest = max_i(lowest, targets->at[i].head);
    // A gain of under half a pixel could be rounding, and the pixel would go back and forth for ever.
    const int32_t min_gain = HEAD_ONE / 2;
    if ((int64_t)lowest - highest <= min_gain)
        return;

    moves = min_u(moves, rank_sites(leveler, sources, 1, lowest - min_gain, leveler->source_order.at));
    moves = min_u(moves, rank_sites(leveler, targets, -1, -highest - min_gain, leveler->target_order.at));
    for (uint32_t i = 0; i < moves; i++) {
        const site source = sources->at[leveler->source_order.at[i].value];
        const site target = targets->at[leveler->target_order.at[i].value];
        if (target.head - source.head <= min_gain)
            break;
        move_pixel(leveler, source, target);
    }
}

// True if a row is all one liquid, at rest, from one column to another.
static bool is_unbroken(const terrain *terrain, uint32_t material, int32_t y, int32_t from, int32_t to)
{
    const int32_t left = min_i(from, to), end = max_i(from, to) + 1;
    for (int32_t x = left & -TILE; x < end; x += TILE) {
        const page *page = terrain_page(terrain, x >> TILE_SHIFT, y >> TILE_SHIFT);
        if (bit_span(left - x, end - x) & ~sl_resting_pixels(page, y & (TILE - 1), material))
            return false;
    }
    return true;
}

// The heads of two liquids of like density hardly tell a tilted border between them from a flat one. So under
// one sheet of the lighter, the highest pixels of the body trade places with the lowest of the sheet.
static bool flatten_interface(leveler *leveler, uint32_t moves)
{
    terrain *terrain = leveler->terrain;
    const sort_entry *order = leveler->source_order.at;
    bool any = false;
    const uint32_t count = rank_sites(leveler, &leveler->submerged, 1, INT32_MAX, leveler->source_order.at);
    for (uint32_t i = 0; i < min_u(moves, count / 2); i++) {
        const site high = leveler->submerged.at[order[i].value];
        const site low = leveler->submerged.at[order[count - 1 - i].value];
        const cell dip = {low.at.x, low.at.y - 1};
        if (dip.y <= high.at.y)
            break;
        const pixel heavy = terrain_pixel(terrain, high.at), light = terrain_pixel(terrain, dip);
        if (low.top < high.at.y - 1 &&
            is_unbroken(terrain, light.material, high.at.y - 1, high.at.x, dip.x) &&
            sl_terrain_make_writable(terrain, high.at) && sl_terrain_set(terrain, dip, heavy)) {
            sl_terrain_set(terrain, high.at, light);
            any = true;
        }
    }
    return any;
}

static void level_body(leveler *leveler, cell start)
{
    sl_trace_liquid(leveler, start);
    heap *heap = leveler->terrain->heap;
    const uint32_t sources = leveler->sources.count, targets = leveler->targets.count;
    if (sources == 0 || !ARRAY_RESERVE(heap, leveler->source_order, sources) ||
        !ARRAY_RESERVE(heap, leveler->target_order, targets) ||
        !ARRAY_RESERVE(heap, leveler->scratch, max_u(sources, targets)))
        return;
    // Levelling favours whichever side is lowest, so it waits until the discharge moves fewer pixels than it
    // would.
    const float mobility = leveler->automaton->behaviors.of[leveler->material].mobility;
    const uint32_t move_budget = 1 + (uint32_t)(mobility * (float)(PIXELS_PER_STEP * leveler->period));
    const uint32_t discharged_before = leveler->discharged;
    discharge(leveler);
    const uint32_t discharged = leveler->discharged - discharged_before;
    if (discharged < move_budget && (discharged > 0 || !flatten_interface(leveler, move_budget)))
        even_out(leveler, move_budget - discharged);
}

static void level_tile(leveler *leveler, tile *tile)
{
    for (int32_t y = 0; y < TILE; y++) {
        uint64_t untried =
            tile->page->masks[MASK_LIQUID][y] & ~sand_tile_of(tile)->rows[y].planes[PLANE_FALLING];
        for (const traced_tile *record; untried && (record = sl_traced_tile(leveler, tile));) {
            untried &= tile->page->masks[MASK_LIQUID][y] & ~record->traced[y];
            if (!untried)
                break;
            level_body(leveler,
                       (cell){tile->at.x * TILE + take_next(&untried, false), tile->at.y * TILE + y});
        }
    }
}

void sl_level_liquids(automaton *automaton)
{
    sand *sand = automaton->sand;
    if (!automaton->leveler)
        automaton->leveler = sl_alloc_zeroed(sand->terrain->heap, sizeof(leveler));
    leveler *leveler = automaton->leveler;
    if (!leveler)
        return;
    leveler->automaton = automaton;
    leveler->terrain = sand->terrain;
    leveler->period = max_u(sand->leveling_period, 1);
    leveler->discharged = 0;
    leveler->traced_tiles.count = leveler->neighbours.count = leveler->work = 0;

    // Moves mark tiles for levelling again, so all the marks are collected first.
    automaton->woken.count = 0;
    for (uint32_t i = 0; i < automaton->awake.count; i++) {
        tile *tile = automaton->awake.at[i]->tile;
        if (tile->needs_leveling)
            automaton->woken.at[automaton->woken.count++] = tile;
        tile->needs_leveling = false;
    }
    for (uint32_t i = 0; i < automaton->woken.count && automaton->falls; i++)
        level_tile(leveler, automaton->woken.at[i]);
    for (uint32_t i = 0; i < leveler->neighbours.count; i++) {
        const cell at = leveler->neighbours.at[i];
        if (terrain_has(sand->terrain, MASK_LIQUID, at) && !is_falling_liquid(sand->terrain, at))
            level_body(leveler, at);
    }
    const uint32_t shortest = leveler->discharged ? 1 : MIN_PERIOD;
    sand->leveling_period = min_u(max_u(leveler->work / WORK_PER_STEP, shortest), MAX_PERIOD);
    sand->next_leveling = automaton->rules.step + sand->leveling_period;
}
