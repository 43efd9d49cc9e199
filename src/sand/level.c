// Levelling: what pressure would do, for liquid that is only pixels.
//
// Every few steps, each body of resting liquid that was stirred is traced, a row of 64 pixels at a time,
// through sleeping tiles too. Some pixels then move from its highest surface to the lowest free places that
// it touches. Lighter liquid on top counts by its weight. Each move lowers the liquid's energy, so levelling
// ends.
//
// That trickle finds a level but cannot empty a lake. So wherever a row of the body ends in the open, well
// under the surface, it also gushes: it grows outward at a speed that follows its depth, fed from the top.
// Each side of a pool is then driven by its own depth, and neither gains on the other.
#include "sand/automaton.h"

enum {
    PIXELS_PER_STEP = 32, // that one body of water moves
    CALM_PERIOD = 4,      // steps; a gush is shown in every step
    LONGEST_PERIOD = 24,
    WORK_PER_STEP = 2048, // rows; a costlier levelling is done less often, and moves more
    MOST_ROWS = 65536,    // traced in one body: a larger one levels piece by piece
    DEEPEST_LAYER = 1024, // px of lighter liquid that are weighed
    LEAST_HEAD = 4,       // px under the surface, for a row to gush
    FASTEST_EBB = 4,      // px a step that gushing takes off the surface
    LONGEST_GUSH = 32,    // px in one levelling
    HEAD_ONE = 16         // a pixel of height, in the fixed point of heads
};

// The share of the speed of a free jet, sqrt(2 g h), at which a row gushes.
static const float DISCHARGE = 0.5F;

typedef struct visit {
    tile *tile;
    bool has_cover;
    uint64_t traced[TILE], cover[TILE];
} visit;

// Pixels of one row of a tile from which the trace goes on.
typedef struct seed {
    int32_t tile_x, y;
    uint64_t pixels;
} seed;

// A place that liquid can leave or go to.
typedef struct site {
    cell at;
    int32_t top;  // the first pixel over `at` that is not lighter liquid
    int32_t head; // the y at which the surface would stand without the lighter liquid
} site;

typedef ARRAY(site) sites;

// The pixel beyond the end of a row of the body.
typedef struct outlet {
    cell at;
    int32_t side;
    int32_t length; // px that it gushes
} outlet;

typedef struct leveler {
    automaton *automaton;
    terrain *terrain;
    uint32_t material;
    uint32_t work, period;
    ARRAY(visit) visits;
    ARRAY(seed) seeds;
    sites sources, targets;
    ARRAY(outlet) outlets;
    uint32_t gushed; // pixels, in this levelling
    ARRAY(keyed) source_order, target_order, scratch;
} leveler;

void sl_leveler_free(leveler *leveler, heap *heap)
{
    if (!leveler)
        return;
    ARRAY_FREE(heap, leveler->visits);
    ARRAY_FREE(heap, leveler->seeds);
    ARRAY_FREE(heap, leveler->sources);
    ARRAY_FREE(heap, leveler->targets);
    ARRAY_FREE(heap, leveler->outlets);
    ARRAY_FREE(heap, leveler->source_order);
    ARRAY_FREE(heap, leveler->target_order);
    ARRAY_FREE(heap, leveler->scratch);
    sl_free(heap, leveler, sizeof *leveler);
}

// Valid until the next call. Null means no memory.
static visit *visit_of(leveler *leveler, tile *tile)
{
    if (tile->visit >= leveler->visits.count || leveler->visits.at[tile->visit].tile != tile) {
        tile->visit = leveler->visits.count;
        if (!ARRAY_PUSH(leveler->terrain->heap, leveler->visits, (visit){.tile = tile}))
            return NULL;
    }
    return &leveler->visits.at[tile->visit];
}

static bool is_free(leveler *leveler, cell at)
{
    terrain *terrain = leveler->terrain;
    if (!box_holds(terrain->bounds, at))
        return false;
    // Gas goes where the liquid came from, and a flame must not cross a lake that way.
    const uint32_t material = terrain_pixel(terrain, at).material;
    const behavior *behavior = &leveler->automaton->behaviors.of[material];
    const bool yields =
        material == SILT_AIR || (behavior->planes >> PLANE_GAS & 1 && !behavior->starts_reactions);
    tile *tile = yields ? sl_terrain_make_tile(terrain, tile_of(at)) : NULL;
    visit *visit = tile ? visit_of(leveler, tile) : NULL;
    if (!visit)
        return false;
    const cover_source cover = leveler->automaton->sand->cover;
    if (!visit->has_cover)
        cover.mark(cover.context, tile->at, visit->cover, visit->cover);
    visit->has_cover = true;
    return !(visit->cover[at.y & (TILE - 1)] >> (at.x & (TILE - 1)) & 1);
}

// The pixels of a row that are of a material and at rest.
static uint64_t resting_pixels(const page *page, int32_t y, uint32_t material)
{
    uint64_t others = 0;
    for (int32_t x = 0; x < TILE; x += SUBCELL) {
        subcell scratch;
        const subcell *cell = page_subcell(page, (y & ~7) + x / SUBCELL, &scratch);
        const int32_t first = subcell_offset(0, y);
        uint64_t odd;
        memcpy(&odd, &cell->material[first], sizeof odd);
        odd ^= material * UINT64_C(0x0101010101010101);
        const uint32_t resting = lane_bits(is_zero_i(load8_i(&cell->look[first]) >> LOOK_STATE_SHIFT));
        others |= (uint64_t)(nonzero_bytes(odd) | (~resting & 0xff)) << x;
    }
    return ~others;
}

static void add_site(leveler *leveler, sites *sites, site site)
{
    (void)ARRAY_PUSH(leveler->terrain->heap, *sites, site);
}

// Looks at what lies on a pixel of the body that has none of the body over it.
static void survey_surface(leveler *leveler, cell at)
{
    const materials *materials = &leveler->terrain->materials;
    const float density = materials->defs[leveler->material].density;
    float weight = 0;
    cell top = {at.x, at.y - 1};
    for (; terrain_has(leveler->terrain, MASK_LIQUID, top); top.y--) {
        const pixel over = terrain_pixel(leveler->terrain, top);
        if (materials->defs[over.material].density >= density || look_state(over.look) ||
            at.y - top.y > DEEPEST_LAYER)
            return; // still sorting itself out
        weight += materials->defs[over.material].density;
    }
    leveler->work += (uint32_t)(at.y - top.y) / 4;
    const int32_t head = at.y * HEAD_ONE - (int32_t)(weight / density * HEAD_ONE);
    add_site(leveler, &leveler->sources, (site){at, top.y, head});
    if (is_free(leveler, top))
        add_site(leveler, &leveler->targets, (site){{at.x, at.y - 1}, top.y, head - HEAD_ONE});
}

static void sow(leveler *leveler, int32_t tile_x, int32_t y, uint64_t pixels)
{
    const tile *tile = pixels ? terrain_tile(leveler->terrain, tile_x, y >> TILE_SHIFT) : NULL;
    if (!tile)
        return;
    pixels &= tile->page->masks[MASK_LIQUID][y & (TILE - 1)];
    if (tile->visit < leveler->visits.count && leveler->visits.at[tile->visit].tile == tile)
        pixels &= ~leveler->visits.at[tile->visit].traced[y & (TILE - 1)];
    if (pixels)
        (void)ARRAY_PUSH(leveler->terrain->heap, leveler->seeds, (seed){tile_x, y, pixels});
}

static bool is_spray(const terrain *terrain, cell at)
{
    return terrain_has(terrain, MASK_LIQUID, at) && look_state(terrain_pixel(terrain, at).look) != 0;
}

static void survey_side(leveler *leveler, cell end, int32_t side)
{
    const cell at = {end.x + side, end.y};
    const bool free = !terrain_has(leveler->terrain, MASK_LIQUID, at) && is_free(leveler, at);
    if (free || is_spray(leveler->terrain, at))
        (void)ARRAY_PUSH(leveler->terrain->heap, leveler->outlets, (outlet){at, side, 0});
    if (free && !terrain_has(leveler->terrain, MASK_LIQUID, (cell){at.x, at.y + 1}))
        add_site(leveler, &leveler->targets, (site){at, at.y, at.y * HEAD_ONE});
}

static void trace_row(leveler *leveler, seed seed)
{
    tile *tile = terrain_tile(leveler->terrain, seed.tile_x, seed.y >> TILE_SHIFT);
    visit *visit = visit_of(leveler, tile);
    const int32_t row = seed.y & (TILE - 1), left = seed.tile_x * TILE;
    if (!visit || !(seed.pixels & ~visit->traced[row]))
        return;
    const uint64_t run =
        runs_touching(seed.pixels, resting_pixels(tile->page, row, leveler->material) & ~visit->traced[row]);
    if (!run)
        return;
    visit->traced[row] |= run;
    const uint64_t traced_above = row > 0 ? visit->traced[row - 1] : 0;
    leveler->work++;

    const page *above = terrain_page(leveler->terrain, seed.tile_x, (seed.y - 1) >> TILE_SHIFT);
    uint64_t surface = run;
    if (run & above->masks[MASK_LIQUID][(seed.y - 1) & (TILE - 1)])
        surface &= ~resting_pixels(above, (seed.y - 1) & (TILE - 1), leveler->material);
    EACH_BIT (x, surface)
        survey_surface(leveler, (cell){left + x, seed.y});
    EACH_BIT (x, run & ~(run << 1))
        survey_side(leveler, (cell){left + x, seed.y}, -1);
    EACH_BIT (x, run & ~(run >> 1))
        survey_side(leveler, (cell){left + x, seed.y}, 1);

    sow(leveler, seed.tile_x, seed.y - 1, run & ~surface & ~traced_above);
    sow(leveler, seed.tile_x, seed.y + 1, run);
    sow(leveler, seed.tile_x - 1, seed.y, run << (TILE - 1));
    sow(leveler, seed.tile_x + 1, seed.y, run >> (TILE - 1));
}

// Ranks the sites whose head, times `sign`, is under `limit`. Ties go by chance, or the liquid would drift.
static uint32_t rank_sites(leveler *leveler, const sites *sites, int32_t sign, int32_t limit, keyed *order)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < sites->count; i++) {
        const site site = sites->at[i];
        const uint64_t rank = (uint64_t)((int64_t)sign * site.head - INT32_MIN);
        if (sign * site.head < limit)
            order[count++] = (keyed){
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
    if (!holds_liquid(leveler, source.at) || !is_free(leveler, top) ||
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
    for (outlet *outlet = leveler->outlets.at; outlet < leveler->outlets.at + leveler->outlets.count;
         outlet++) {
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
    if (!is_free(leveler, outlet->at))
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
    for (uint32_t i = leveler->outlets.count - 1; i > 0; i--) {
        const uint64_t other = scramble(leveler->automaton->rules.key + i) % (i + 1);
        SWAP(leveler->outlets.at[i], leveler->outlets.at[other]);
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

static void level_body(leveler *leveler, seed first)
{
    leveler->seeds.count = leveler->sources.count = leveler->targets.count = leveler->outlets.count = 0;
    const uint32_t work_before = leveler->work;
    trace_row(leveler, first);
    for (uint32_t next = 0; next < leveler->seeds.count && leveler->work - work_before < MOST_ROWS; next++)
        trace_row(leveler, leveler->seeds.at[next]);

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
    if (leveler->gushed - gushed_before < trickle)
        even_out(leveler, trickle - (leveler->gushed - gushed_before));
}

static void level_tile(leveler *leveler, tile *tile)
{
    for (int32_t y = 0; y < TILE; y++) {
        uint64_t untried = tile->page->masks[MASK_LIQUID][y] & ~tile->sand->rows[y].planes[PLANE_FALLING];
        for (const visit *visit; untried && (visit = visit_of(leveler, tile));) {
            untried &= tile->page->masks[MASK_LIQUID][y] & ~visit->traced[y];
            if (!untried)
                break;
            const int32_t x = take_next(&untried, false);
            leveler->material = material_in(tile->page->cells, x, y);
            level_body(leveler, (seed){tile->at.x, tile->at.y * TILE + y, bit(x)});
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
    leveler->visits.count = leveler->work = 0;

    // Moves stir tiles again, so all are taken first.
    automaton->woken.count = 0;
    for (uint32_t i = 0; i < automaton->awake.count; i++) {
        tile *tile = automaton->awake.at[i]->tile;
        if (tile->stirred)
            automaton->woken.at[automaton->woken.count++] = tile;
        tile->stirred = false;
    }
    for (uint32_t i = 0; i < automaton->woken.count && automaton->falls; i++)
        level_tile(leveler, automaton->woken.at[i]);
    const uint32_t shortest = leveler->gushed ? 1 : CALM_PERIOD;
    sand->leveling_period = min_u(max_u(leveler->work / WORK_PER_STEP, shortest), LONGEST_PERIOD);
    sand->next_leveling = automaton->rules.step + sand->leveling_period;
}
