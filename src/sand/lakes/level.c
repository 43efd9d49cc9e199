#include "sand/lakes/level.h"

#include "base/radix_sort.h"
#include "base/random.h"

enum {
    TRICKLE_RATE = 32, // px a step, through one lake of water
    CALM_PERIOD = 4,   // steps between levellings; a discharge is shown in every step
    MAX_PERIOD = 24,
    WORK_PER_STEP = 8192, // sites; a costlier levelling is done less often, and moves more
    MIN_OUTLET_DEPTH = 4, // px under the surface, for a row to discharge
    MAX_DRAWDOWN = 4,     // px a step that discharge takes off the surface
    MAX_JET_LENGTH = 32,  // px in one levelling
    // A gain of half a pixel or less could be rounding, and the pixel would go back and forth for ever.
    MIN_GAIN = HEAD_ONE / 2 + 1
};

// The discharge coefficient: the fraction of the speed of a free jet, sqrt(2 g h), at which a row grows.
static const float DISCHARGE = 0.5F;

void sl_leveler_free(leveler *leveler, heap *heap)
{
    ARRAY_FREE(heap, leveler->lakes);
    ARRAY_FREE(heap, leveler->order);
    ARRAY_FREE(heap, leveler->scratch);
}

// Choosing the lakes

static bool add_lake(leveler *leveler, part_handle part)
{
    lakes *lakes = leveler->mover->lakes;
    lake *lake = sl_lake_of(lakes, part);
    return lake && (!lakes_claim(lakes, lake, leveler->lakes.count) ||
                    ARRAY_PUSH(lakes->terrain->heap, leveler->lakes, (leveling){.lake = lake}));
}

static bool choose_lakes(leveler *leveler, tile *const *tiles, uint32_t count)
{
    lakes *lakes = leveler->mover->lakes;
    lakes->pass++;
    leveler->lakes.count = 0;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t index = 0; tiles[i]->labels && index < tiles[i]->labels->count; index++)
            if (!add_lake(leveler, (part_handle){tiles[i], index}))
                return false;
    // A lake presses on those that it lies on. They join the end of the list, and get their turn in this
    // loop.
    for (uint32_t i = 0; i < leveler->lakes.count; i++) {
        const lake *lake = leveler->lakes.at[i].lake;
        for (uint32_t s = 0; s < lake->shore.count; s++) {
            const part_boundary *boundary = &handle_part(lake->shore.at[s])->boundary;
            if (boundary->floats && !add_lake(leveler, part_at(lakes->terrain, boundary->floats_on)))
                return false;
        }
    }
    return true;
}

// Surveying

static float mobility_of(const leveler *leveler, const lake *lake)
{
    return leveler->behaviors->of[lake->material].mobility;
}

static uint32_t trickle_of(const leveler *leveler, const lake *lake)
{
    return 1 + (uint32_t)(mobility_of(leveler, lake) * (float)(TRICKLE_RATE * leveler->period));
}

// How many px the row of an opening grows by in this levelling, under a surface at the head `surface`.
static int32_t jet_length(const leveler *leveler, const lake *lake, const site *opening, int32_t surface)
{
    const int32_t depth = opening->at.y - surface / HEAD_ONE - MIN_OUTLET_DEPTH;
    if (opening->side == 0 || depth <= 0)
        return 0;
    const step_rules *rules = leveler->rules;
    const float speed = DISCHARGE * mobility_of(leveler, lake) * sqrtf(2 * rules->gravity.y * (float)depth);
    // All rows round alike, so that the front stays smooth.
    const float rounding = (float)(rules->key & 0xffff) / 0x10000;
    return (int32_t)min_f(speed * rules->seconds * (float)leveler->period + rounding, MAX_JET_LENGTH);
}

static void survey_lake(const leveler *leveler, surveyor *surveyor, leveling *job)
{
    const lake *lake = job->lake;
    site_query query = {.lake = lake, .leveling = true, .key = leveler->rules->key, .work = &job->work};
    int32_t surface = lake->level.top * HEAD_ONE;
    if (lake->level.layered) {
        query.wanted = UINT32_MAX;
        query.last_head = INT32_MAX;
        job->surface = sl_find_surface_pixels(surveyor, &query);
        if (job->surface.first == job->surface.end)
            return;
        surface = surveyor->sites.at[job->surface.first].head;
    }
    query.wanted = trickle_of(leveler, lake);
    query.last_head = surface + MIN_GAIN;
    query.all_beyond = surface + MIN_OUTLET_DEPTH * HEAD_ONE;
    job->openings = sl_find_openings(surveyor, &query);
    if (lake->level.layered || job->openings.first == job->openings.end)
        return;

    for (uint32_t i = job->openings.first; i < job->openings.end; i++)
        query.wanted += (uint32_t)jet_length(leveler, lake, &surveyor->sites.at[i], surface);
    query.last_head = surveyor->sites.at[job->openings.first].head - MIN_GAIN;
    job->surface = sl_find_surface_pixels(surveyor, &query);
}

static void survey_lakes(void *context, uint32_t block)
{
    const leveler *leveler = context;
    const span own = block_span(block, LAKES_PER_BLOCK, leveler->lakes.count);
    for (uint32_t i = own.first; i < own.end; i++)
        survey_lake(leveler, surveyor_of(leveler->mover, i), &leveler->lakes.at[i]);
}

// Moving

// One lake whose pixels are being moved.
typedef struct flow {
    leveler *leveler;
    surveyor *surveyor;
    const lake *lake;
    site *openings, *surface;
    uint32_t opening_count, surface_count;
} flow;

// Gas that has nowhere else to go takes the place of the pixel that moved. A flame must not cross a lake in
// that way.
static bool move_pixel(const flow *flow, cell from, cell to)
{
    lake_mover *mover = flow->leveler->mover;
    const uint32_t occupant = terrain_pixel(mover->batch.terrain, to).material;
    const bool may_travel = !flow->leveler->behaviors->of[occupant].starts_reactions &&
                            !terrain_has(mover->batch.terrain, MASK_LIQUID, to);
    skimmed skim;
    pixel gas = {0};
    if ((from.x == to.x && to.y < from.y) || !sl_prepare_skim(mover, from, flow->lake->material, &skim) ||
        !sl_fill_opening(mover, flow->surveyor, to, skim.value, may_travel ? &gas : NULL))
        return false;
    sl_skim(mover, &skim, gas);
    return true;
}

// Takes pixels off the surface, a layer at a time.
typedef struct skimmer {
    uint32_t next;
    int32_t head, last_head; // where the present layer ends, and where the last one does
} skimmer;

static site *next_to_skim(const flow *flow, skimmer *skimmer)
{
    for (; skimmer->head <= skimmer->last_head; skimmer->head += HEAD_ONE, skimmer->next = 0) {
        while (skimmer->next < flow->surface_count && flow->surface[skimmer->next].head < skimmer->head) {
            site *source = &flow->surface[skimmer->next++];
            if (terrain_pixel(flow->surveyor->terrain, source->at).material == flow->lake->material)
                return source;
        }
    }
    return NULL;
}

// Moves an outlet on through any curtain that is falling past it, and says whether there is room beyond.
static bool outlet_is_open(const flow *flow, site *outlet)
{
    const terrain *terrain = flow->surveyor->terrain;
    for (int32_t passed = 0; passed < MAX_JET_LENGTH && terrain_has(terrain, MASK_LIQUID, outlet->at) &&
                             packed_state(terrain_pixel(terrain, outlet->at).packed_color);
         passed++)
        outlet->at.x += outlet->side;
    outlet->blocked = sl_vacancy(flow->surveyor, outlet->at) != VACANCY_DRY;
    return !outlet->blocked;
}

// Returns the number of pixels that were moved. The openings come lowest first, and so longest first. If the
// surface cannot feed them all, the deepest are served.
static uint32_t discharge(const flow *flow)
{
    const leveler *leveler = flow->leveler;
    const int32_t surface = flow->surface[0].head;
    skimmer skimmer = {.head = surface + HEAD_ONE,
                       .last_head = surface + MAX_DRAWDOWN * (int32_t)leveler->period * HEAD_ONE};
    int32_t longest = 0;
    for (site *outlet = flow->openings; outlet < flow->openings + flow->opening_count; outlet++) {
        outlet->jet = jet_length(leveler, flow->lake, outlet, surface);
        longest = max_i(longest, outlet->jet);
    }
    uint32_t moved = 0;
    for (int32_t length = longest; length > 0; length--) {
        for (site *outlet = flow->openings; outlet < flow->openings + flow->opening_count; outlet++) {
            if (outlet->jet < length || (outlet->at.y - 1) * HEAD_ONE <= skimmer.head)
                continue;
            if (!outlet_is_open(flow, outlet)) {
                outlet->jet = 0;
                continue;
            }
            site *source = next_to_skim(flow, &skimmer);
            if (!source)
                return moved;
            if (!move_pixel(flow, source->at, outlet->at))
                continue;
            source->at.y++;
            source->head += HEAD_ONE;
            outlet->at.x += outlet->side;
            moved++;
        }
    }
    return moved;
}

static void trickle(const flow *flow, uint32_t moves)
{
    const terrain *terrain = flow->surveyor->terrain;
    const site *source = flow->surface;
    for (const site *opening = flow->openings; opening < flow->openings + flow->opening_count && moves > 0 &&
                                               source < flow->surface + flow->surface_count;
         opening++) {
        // An opening beside the lake that has liquid under it is listed as the one over that liquid too.
        if (opening->blocked || opening->head - source->head < MIN_GAIN ||
            (opening->side != 0 &&
             terrain_has(terrain, MASK_LIQUID, (cell){opening->at.x, opening->at.y + 1})))
            continue;
        move_pixel(flow, source++->at, opening->at);
        moves--;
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

// Sorts the pixels of the surface that lie under lighter liquid by height, and returns their number.
static uint32_t rank_interface(const flow *flow)
{
    leveler *leveler = flow->leveler;
    heap *heap = flow->surveyor->terrain->heap;
    if (!ARRAY_RESERVE(heap, leveler->order, flow->surface_count) ||
        !ARRAY_RESERVE(heap, leveler->scratch, flow->surface_count)) {
        leveler->mover->failed = true;
        return 0;
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < flow->surface_count; i++) {
        const cell at = flow->surface[i].at;
        if (flow->surface[i].cover > 0)
            leveler->order.at[count++] =
                (sort_entry){(uint64_t)at.y << 32 | (uint16_t)random_at(leveler->rules->key, at.x, at.y), i};
    }
    sl_radix_sort(leveler->order.at, count, leveler->scratch.at);
    return count;
}

// The heads of two liquids of like density hardly tell a tilted interface from a flat one. So under one sheet
// of the lighter, the highest pixels of the lake trade places with the lowest of the sheet.
static bool flatten_interface(const flow *flow, uint32_t moves)
{
    lake_mover *mover = flow->leveler->mover;
    const terrain *terrain = mover->batch.terrain;
    const uint32_t count = rank_interface(flow);
    const sort_entry *order = flow->leveler->order.at;
    bool any = false;
    for (uint32_t i = 0; i < min_u(moves, count / 2); i++) {
        const site high = flow->surface[order[i].value], low = flow->surface[order[count - 1 - i].value];
        const cell dip = {low.at.x, low.at.y - 1};
        if (dip.y <= high.at.y)
            break;
        const pixel heavy = terrain_pixel(terrain, high.at), light = terrain_pixel(terrain, dip);
        if (low.at.y - low.cover < high.at.y && heavy.material == flow->lake->material &&
            terrain_has(terrain, MASK_LIQUID, dip) && light.material != heavy.material &&
            is_unbroken(terrain, light.material, high.at.y - 1, high.at.x, dip.x) &&
            mover_open(mover, high.at) && mover_open(mover, dip)) {
            batch_set(&mover->batch, dip, heavy);
            batch_set(&mover->batch, high.at, light);
            any = true;
        }
    }
    return any;
}

// Returns the number of pixels that the lake discharged.
static uint32_t level_lake(leveler *leveler, uint32_t number)
{
    const leveling *job = &leveler->lakes.at[number];
    surveyor *surveyor = surveyor_of(leveler->mover, number);
    if (job->surface.first == job->surface.end)
        return 0;
    const flow flow = {.leveler = leveler,
                       .surveyor = surveyor,
                       .lake = job->lake,
                       .openings = &surveyor->sites.at[job->openings.first],
                       .surface = &surveyor->sites.at[job->surface.first],
                       .opening_count = job->openings.end - job->openings.first,
                       .surface_count = job->surface.end - job->surface.first};
    // The trickle favours whichever side is lowest, so it waits until the discharge has no more to give than
    // it.
    const uint32_t moves = trickle_of(leveler, job->lake), discharged = discharge(&flow);
    if (discharged < moves &&
        (discharged > 0 || !job->lake->level.layered || !flatten_interface(&flow, moves)))
        trickle(&flow, moves - discharged);
    return discharged;
}

bool sl_level_lakes(leveler *leveler, tile *const *tiles, uint32_t count, uint32_t *period)
{
    lake_mover *mover = leveler->mover;
    leveler->period = max_u(*period, 1);
    if (!sl_lakes_update(mover->lakes) || !choose_lakes(leveler, tiles, count) ||
        !sl_mover_begin(mover, leveler->lakes.count))
        return false;
    sl_jobs_run(mover->batch.terrain->jobs, "lakes.survey", survey_lakes, leveler, mover->surveyors.count);
    uint32_t discharged = 0, work = 0;
    for (uint32_t i = 0; i < leveler->lakes.count; i++) {
        discharged += level_lake(leveler, i);
        work += leveler->lakes.at[i].work;
    }
    *period = min_u(max_u(work / WORK_PER_STEP, discharged > 0 ? 1 : CALM_PERIOD), MAX_PERIOD);
    return sl_mover_end(mover);
}
