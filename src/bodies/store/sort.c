// Sorting a body set in parallel, in time that is linear when little has moved.
//
// The old order is cut into pieces, and each piece keeps the range of keys that it had. A piece first sorts
// its own bodies by their new keys. The few that now fall outside its range are at its two ends, and are
// routed to the pieces where they belong. Each piece then merges its incoming bodies in, and copies its
// bodies to their new places.
#include "bodies/store/sort.h"

#include <string.h>

enum {
    // From its high bits down, a sort key holds a body's column, its y and its slot.
    SLOT_BITS = 22,
    Y_BITS = 20,
    COLUMN_SHIFT = SLOT_BITS + Y_BITS,

    PREFETCH_DISTANCE = 24, // bodies; far enough ahead to hide a cache miss
    CLASSES_PER_LEVEL = 13, // radii within about a factor of three share a level
    NARROWEST_COLUMN = 3    // px; so that a column's number fits in COLUMN_BITS
};

typedef struct sort_job {
    body_set *set;
    tier tier;           // where the result goes; the bodies before it are left alone
    uint32_t sorted_end; // the bodies from the tier's first up to this one are in the order of their old keys
    uint32_t piece_size, piece_count;
    uint32_t ranged_count; // the pieces that have a range of keys; the rest hold only the unsorted tail
    body_place *places, tag;
} sort_job;

// Returns the largest radius in a class. It is the inverse of radius_class.
static float class_radius(uint32_t size_class)
{
    return SILT_MIN_RADIUS * (float)(1U << size_class / 8) * (1 + (float)(size_class % 8) / 8);
}

static void choose_levels(sort_job *sort_job, const uint32_t class_counts[RADIUS_CLASSES])
{
    level *levels = &sort_job->set->levels[sort_job->tier.first_level];
    uint32_t count = 0, smallest = 0;
    for (uint32_t size_class = 0; size_class < RADIUS_CLASSES; size_class++) {
        if (class_counts[size_class] == 0)
            continue;
        if (count == 0 || size_class >= smallest + CLASSES_PER_LEVEL) {
            count++;
            smallest = size_class;
        }
        const float largest = class_radius(size_class);
        // The room beyond two radii lets the pair search cover bodies that move by half a radius in a step.
        const int32_t width =
            max_i((int32_t)max_f(contact_reach(2 * largest) + 1, 3 * largest), NARROWEST_COLUMN);
        levels[count - 1] = (level){
            .width = width, .reciprocal = (UINT64_C(1) << 40) / (uint64_t)width + 1, .largest = largest};
        sort_job->set->level_of_class[size_class] = (uint8_t)(count - 1);
    }
    sort_job->set->level_count = sort_job->tier.first_level + count;
}

// The slot breaks ties, so no two keys are equal. `level` is counted from the tier's first.
static inline uint64_t body_key(const body *body, uint32_t level, uint64_t reciprocal)
{
    const cell pixel = position_pixel(body->at);
    const uint64_t column = level << COLUMN_BITS | column_number(reciprocal, pixel.x);
    return column << COLUMN_SHIFT |
           (uint64_t)((uint32_t)(pixel.y + GRID_OUTSIDE) / GRID_Y_SLACK) << SLOT_BITS | body->slot;
}

static span piece_span(const sort_job *sort_job, uint32_t index)
{
    const uint32_t first = sort_job->tier.first_body;
    const span own = block_span(index, sort_job->piece_size, sort_job->set->bodies.count - first);
    return (span){first + own.first, first + own.end};
}

// Returns the least key that belongs in a piece that has a range.
static uint64_t splitter_of(const sort_job *sort_job, uint32_t index)
{
    return index > 0 ? sort_job->set->keys.at[piece_span(sort_job, index).first] : 0;
}

static void sort_piece_alone(void *context, uint32_t index)
{
    const sort_job *sort_job = context;
    const body_set *set = sort_job->set;
    const span own = piece_span(sort_job, index);

    // Bodies that stayed in their column are nearly in order, so an insertion sort suits them. Those that
    // crossed to another column are sorted separately.
    sort_entry stayed[LARGEST_PIECE], crossed[LARGEST_PIECE];
    uint32_t stayed_count = 0, crossed_count = 0;
    const body *const bodies = set->bodies.at;
    const uint64_t *const old_keys = set->keys.at;
    const level *const levels = &set->levels[sort_job->tier.first_level];
    const bool one_level = set->level_count == sort_job->tier.first_level + 1;
    for (uint32_t i = own.first, sorted_end = sort_job->sorted_end; i < own.end; i++) {
        if (bodies[i].flags & BODY_REMOVED)
            continue;
        const uint32_t level = one_level ? 0 : set->level_of_class[radius_class(bodies[i].radius)];
        const sort_entry entry = {body_key(&bodies[i], level, levels[level].reciprocal), i};
        if (i >= sorted_end || (entry.key ^ old_keys[i]) >> COLUMN_SHIFT) {
            crossed[crossed_count++] = entry;
            continue;
        }
        uint32_t place = stayed_count++;
        for (; place > 0 && stayed[place - 1].key > entry.key; place--)
            stayed[place] = stayed[place - 1];
        stayed[place] = entry;
    }
    sort_entry *entries = set->entries.at;
    sl_sort(crossed, crossed_count, entries + own.first);
    sl_merge(stayed, stayed_count, crossed, crossed_count, entries + own.first);

    sort_piece *piece = &set->pieces.at[index];
    const bool ranged = index < sort_job->ranged_count;
    *piece = (sort_piece){.splitter = ranged ? splitter_of(sort_job, index) : 0,
                          .end = own.first + stayed_count + crossed_count};
    span core = {own.first, ranged ? piece->end : own.first};
    while (core.first < core.end && entries[core.first].key < piece->splitter)
        core.first++;
    while (index + 1 < sort_job->ranged_count && core.first < core.end &&
           entries[core.end - 1].key >= splitter_of(sort_job, index + 1))
        core.end--;
    piece->core = core;
}

// Finds the piece in which each stray entry belongs, and counts it there. If `copying` is true, it also
// copies the entry to that piece's incoming range.
static void route_strays(const sort_job *sort_job, bool copying)
{
    const body_set *set = sort_job->set;
    sort_piece *pieces = set->pieces.at;
    uint32_t destination = 0;
    for (uint32_t p = 0; p < sort_job->piece_count; p++) {
        const span strays[2] = {{piece_span(sort_job, p).first, pieces[p].core.first},
                                {pieces[p].core.end, pieces[p].end}};
        for (int side = 0; side < 2; side++) {
            for (uint32_t i = strays[side].first; i < strays[side].end; i++) {
                const sort_entry entry = set->entries.at[i];
                while (entry.key < pieces[destination].splitter)
                    destination--;
                while (destination + 1 < sort_job->ranged_count &&
                       entry.key >= pieces[destination + 1].splitter)
                    destination++;
                if (copying)
                    set->incoming.at[pieces[destination].incoming.end] = entry;
                pieces[destination].incoming.end++;
            }
        }
    }
}

// Returns the index at which the sorted bodies will end.
static uint32_t exchange_strays(const sort_job *sort_job)
{
    route_strays(sort_job, false);
    uint32_t incoming_total = 0, placed = sort_job->tier.first_body;
    for (uint32_t p = 0; p < sort_job->ranged_count; p++) {
        sort_piece *piece = &sort_job->set->pieces.at[p];
        const uint32_t incoming_count = piece->incoming.end;
        piece->incoming = (span){incoming_total, incoming_total};
        piece->first_out = placed;
        incoming_total += incoming_count;
        placed += incoming_count + piece->core.end - piece->core.first;
    }
    route_strays(sort_job, true);
    return placed;
}

static void place_piece(void *context, uint32_t index)
{
    const sort_job *sort_job = context;
    const body_set *set = sort_job->set;
    // These are copied, so that the compiler need not reload them after each store.
    const body *const bodies = set->bodies.at;
    body *const spare = set->spare.at;
    uint64_t *const keys = set->keys.at;
    int32_t *const xs = set->x.at, *const ys = set->y.at;
    float *const radii = set->radius.at;
    uint32_t *const categories = set->category.at;
    body_place *const places = sort_job->places;
    const body_place tag = sort_job->tag;
    sort_piece *piece = &set->pieces.at[index];
    sort_entry *next_incoming = set->incoming.at + piece->incoming.first,
               *incoming_end = set->incoming.at + piece->incoming.end;
    const sort_entry *core = set->entries.at + piece->core.first,
                     *core_end = set->entries.at + piece->core.end;
    // This piece's part of the scratch array is used by the sort, and then lists the columns that begin here.
    sort_entry *scratch = set->scratch.at + piece->first_out;
    sl_sort(next_incoming, (uint32_t)(incoming_end - next_incoming), scratch);

    const uint32_t last = set->bodies.count - 1;
    uint32_t column_count = 0;
    uint64_t column = UINT64_MAX;
    for (uint32_t out = piece->first_out; core < core_end || next_incoming < incoming_end; out++) {
        if (core_end - core > PREFETCH_DISTANCE) {
            const sort_entry ahead = core[PREFETCH_DISTANCE];
            __builtin_prefetch(&bodies[ahead.value]);
            __builtin_prefetch(&places[ahead.key & ((1U << SLOT_BITS) - 1)], 1);
        }
        const bool takes_incoming =
            next_incoming < incoming_end && (core == core_end || next_incoming->key < core->key);
        const sort_entry entry = takes_incoming ? *next_incoming++ : *core++;
        const body *body = &bodies[entry.value];
        __builtin_prefetch(&spare[min_u(out + PREFETCH_DISTANCE, last)], 1);
        spare[out] = *body;
        keys[out] = entry.key;
        xs[out] = (int32_t)(body->at.x >> (32 - GRID_SHIFT));
        ys[out] = (int32_t)(body->at.y >> (32 - GRID_SHIFT));
        radii[out] = body->radius;
        categories[out] = body->category;
        places[body->slot] = tag | out;
        if (entry.key >> COLUMN_SHIFT != column) {
            column = entry.key >> COLUMN_SHIFT;
            scratch[column_count++] = (sort_entry){column, out};
        }
    }
    piece->column_count = column_count;
}

static void join_columns(const sort_job *sort_job, uint32_t end)
{
    body_set *set = sort_job->set;
    const uint32_t first_key = sort_job->tier.first_level << COLUMN_BITS;
    uint32_t count = sort_job->tier.first_column;
    for (uint32_t p = 0; p < sort_job->ranged_count; p++) {
        const sort_entry *found = set->scratch.at + set->pieces.at[p].first_out;
        for (uint32_t i = 0; i < set->pieces.at[p].column_count; i++) {
            const column next = {first_key + (uint32_t)found[i].key, found[i].value};
            if (count > 0 && set->columns.at[count - 1].key == next.key)
                continue;
            level *level = &set->levels[next.key >> COLUMN_BITS];
            if (level->end_column == 0)
                level->first_column = count;
            set->columns.at[count++] = next;
            level->end_column = count;
        }
    }
    set->columns.at[count] = (column){UINT32_MAX, end};
    set->columns.count = count;
}

static void plan_sort(sort_job *sort_job, uint32_t first_tier)
{
    body_set *set = sort_job->set;
    if (first_tier < set->tier_count)
        sort_job->tier = set->tiers[first_tier];
    else if (first_tier > 0)
        sort_job->tier = (tier){set->sorted, set->columns.count, set->level_count};
    sort_job->sorted_end =
        first_tier + 1 < set->tier_count ? set->tiers[first_tier + 1].first_body : set->sorted;

    const uint32_t first = sort_job->tier.first_body, count = set->bodies.count - first;
    uint32_t class_counts[RADIUS_CLASSES] = {0};
    for (uint32_t i = first; first > 0 && i < set->bodies.count; i++)
        class_counts[radius_class(set->bodies.at[i].radius)] += !(set->bodies.at[i].flags & BODY_REMOVED);
    choose_levels(sort_job, first > 0 ? class_counts : set->class_counts);

    sort_job->piece_size = set_piece_size(count);
    sort_job->piece_count = divide_up(count, sort_job->piece_size);
    sort_job->ranged_count = max_u(divide_up(sort_job->sorted_end - first, sort_job->piece_size), 1);
}

void sl_set_presort(body_set *set, uint32_t piece)
{
    const uint32_t size = set_piece_size(set->sorted), count = divide_up(set->sorted, size);
    sort_job sort_job = {.set = set,
                         .sorted_end = set->sorted,
                         .piece_size = size,
                         .piece_count = count,
                         .ranged_count = count};
    sort_piece_alone(&sort_job, piece);
}

void sl_set_sort(body_set *set, uint32_t first_tier, jobs *jobs, body_place *places, body_place tag)
{
    if (set->bodies.count == 0)
        return;
    sort_job sort_job = {.set = set, .tag = tag};
    sort_job.places = places;
    plan_sort(&sort_job, first_tier);
    if (sort_job.piece_count == 0)
        set->pieces.at[0] = (sort_piece){0};
    if (!set->presorted)
        sl_jobs_run(jobs, "bodies.sort", sort_piece_alone, &sort_job, sort_job.piece_count);
    set->presorted = false;
    const uint32_t first = sort_job.tier.first_body, end = exchange_strays(&sort_job);
    sl_jobs_run(jobs, "bodies.place", place_piece, &sort_job, sort_job.ranged_count);
    join_columns(&sort_job, end);
    if (first == 0) {
        SWAP(set->bodies.at, set->spare.at);
        SWAP(set->bodies.capacity, set->spare.capacity);
    } else {
        memcpy(set->bodies.at + first, set->spare.at + first, (end - first) * sizeof(body));
    }
    set->bodies.count = set->sorted = end;
    set->tiers[first_tier] = sort_job.tier;
    set->tier_count = first_tier + (end > first);
}
