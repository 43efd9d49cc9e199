// Moving the pixels of a traced body of liquid toward its level.
#include "sand/leveler.h"

enum {
    PIXELS_PER_STEP = 32, // that trickle through one body of water
    CALM_PERIOD = 4,      // steps between levellings; a gush is shown in every step
    LONGEST_PERIOD = 24,
    WORK_PER_STEP = 2048, // rows; a costlier levelling is done less often, and moves more
    LEAST_HEAD = 4,       // px under the surface, for a row to gush
    FASTEST_EBB = 4,      // px a step that gushing takes off the surface
    LONGEST_GUSH = 32     // px in one levelling
};

// The share of the speed of a free jet, sqrt(2 g h), at which a row gushes.
static const float DISCHARGE = 0.5F;

void sl_leveler_free(leveler *leveler, heap *heap)
{
    if (!leveler)
        return;
    ARRAY_FREE(heap, leveler->visits);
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

// Gives each outlet its length, and gives the longest.
static int32_t measure_outlets(leveler *leveler, int32_t surface)
{
    const step_rules *rules = &leveler->automaton->rules;
    const float seconds = rules->seconds * (float)leveler->period;
    const float rate = DISCHARGE * leveler->automaton->behaviors.of[leveler->material].mobility * seconds;
    int32_t longest = 0;
    for (uint32_t i = 0; i < leveler->outlets.count; i++) {
        outlet *outlet = &leveler->outlets.at[i];
        const int32_t depth = max_i(outlet->at.y - surface / HEAD_ONE - LEAST_HEAD, 0);
        // All rows round alike, so that the front stays smooth.
        const float rounding = (float)(rules->key & 0xffff) / 0x10000;
        const float length = rate * sqrtf(2 * rules->gravity.y * (float)depth) + rounding;
        outlet->length = (int32_t)min_f(length, LONGEST_GUSH);
        longest = max_i(longest, outlet->length);
    }
    return longest;
}

// Skims the ranked sources, a layer of one pixel at a time.
typedef struct skimmer {
    uint32_t next, count;
    int32_t head, last_head; // where the layer in hand ends, and the last one
} skimmer;

static site *skim(leveler *leveler, skimmer *skimmer)
{
    for (; skimmer->head <= skimmer->last_head; skimmer->head += HEAD_ONE, skimmer->next = 0) {
        while (skimmer->next < skimmer->count) {
            site *source = &leveler->sources.at[leveler->source_order.at[skimmer->next++].value];
            if (source->head >= skimmer->head)
                break;
            if (holds_liquid(leveler, source->at))
                return source;
        }
    }
    return NULL;
}

// Goes on through any curtain that is falling past the outlet, and shuts it if there is no room beyond.
static bool find_room(leveler *leveler, outlet *outlet)
{
    for (int32_t passed = 0; passed < LONGEST_GUSH && is_spray(leveler->terrain, outlet->at); passed++)
        outlet->at.x += outlet->side;
    if (!sl_is_free(leveler, outlet->at))
        outlet->length = 0;
    return outlet->length > 0;
}

// The longest gushes start first, so that if the surface cannot feed them all, the deepest are served.
static void gush(leveler *leveler)
{
    const int32_t surface = highest_head(&leveler->sources), longest = measure_outlets(leveler, surface);
    if (longest == 0)
        return;
    // They were found from left to right, and served so they would pull the liquid to the left.
    for (uint32_t i = leveler->outlets.count; i > 1; i--) {
        const uint64_t other = hash_mix(leveler->automaton->rules.key + i) % i;
        SWAP(leveler->outlets.at[i - 1], leveler->outlets.at[other]);
    }
    skimmer skimmer = {.head = surface + HEAD_ONE,
                       .last_head = surface + FASTEST_EBB * (int32_t)leveler->period * HEAD_ONE};
    skimmer.count = rank_sites(leveler, &leveler->sources, 1, skimmer.last_head, leveler->source_order.at);
    for (int32_t length = longest; length > 0; length--) {
        for (uint32_t i = 0; i < leveler->outlets.count; i++) {
            outlet *outlet = &leveler->outlets.at[i];
            if (outlet->length < length || (outlet->at.y - 1) * HEAD_ONE <= skimmer.head ||
                !find_room(leveler, outlet))
                continue;
            site *source = skim(leveler, &skimmer);
            if (!source || !move_pixel(leveler, *source, (site){outlet->at, outlet->at.y, 0}))
                return;
            source->at.y++;
            source->head += HEAD_ONE;
            outlet->at.x += outlet->side;
            leveler->gushed++;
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
    const int32_t least_gain = HEAD_ONE / 2;
    if ((int64_t)lowest - highest <= least_gain)
        return;

    moves = min_u(moves, rank_sites(leveler, sources, 1, lowest - least_gain, leveler->source_order.at));
    moves = min_u(moves, rank_sites(leveler, targets, -1, -highest - least_gain, leveler->target_order.at));
    for (uint32_t i = 0; i < moves; i++) {
        const site source = sources->at[leveler->source_order.at[i].value];
        const site target = targets->at[leveler->target_order.at[i].value];
        if (target.head - source.head <= least_gain)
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
static bool flatten_border(leveler *leveler, uint32_t moves)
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
    // The trickle favours whichever side is lowest, so it waits until the gush has no more to give than it.
    const float mobility = leveler->automaton->behaviors.of[leveler->material].mobility;
    const uint32_t trickle = 1 + (uint32_t)(mobility * (float)(PIXELS_PER_STEP * leveler->period));
    const uint32_t gushed_before = leveler->gushed;
    gush(leveler);
    const uint32_t gushed = leveler->gushed - gushed_before;
    if (gushed < trickle && (gushed > 0 || !flatten_border(leveler, trickle)))
        even_out(leveler, trickle - gushed);
}

static void level_tile(leveler *leveler, tile *tile)
{
    for (int32_t y = 0; y < TILE; y++) {
        uint64_t untried = tile->page->masks[MASK_LIQUID][y] & ~tile->sand->rows[y].planes[PLANE_FALLING];
        for (const visit *visit; untried && (visit = sl_visit_of(leveler, tile));) {
            untried &= tile->page->masks[MASK_LIQUID][y] & ~visit->traced[y];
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
    leveler->gushed = 0;
    leveler->visits.count = leveler->neighbours.count = leveler->work = 0;

    // Moves stir tiles again, so all are taken first.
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
        if (terrain_has(sand->terrain, MASK_LIQUID, at) && !is_spray(sand->terrain, at))
            level_body(leveler, at);
    }
    const uint32_t shortest = leveler->gushed ? 1 : CALM_PERIOD;
    sand->leveling_period = min_u(max_u(leveler->work / WORK_PER_STEP, shortest), LONGEST_PERIOD);
    sand->next_leveling = automaton->rules.step + sand->leveling_period;
}
