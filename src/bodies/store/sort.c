// Sorting a body set in parallel, in time that is linear when little has moved.
//
// The old order is cut into pieces, and each piece keeps the range of keys that it had. A piece first sorts
// its own bodies by their new keys. The few that now fall outside its range are at its two ends, and are
// routed to the pieces where they belong. Each piece then merges its arrivals in, and copies its bodies to
// their new places.
#include "bodies/store/set.h"

enum {
    SLOT_BITS = 22,
    Y_BITS = 20,
    COLUMN_SHIFT = SLOT_BITS + Y_BITS,
    LARGEST_PIECE = 1024,
    CLASSES_PER_LEVEL = 13, // radii within about a factor of three share a level
    NARROWEST_COLUMN = 3    // px; so that a column's number fits in COLUMN_BITS
};

typedef struct sorting {
    body_set *set;
    uint32_t piece_size, piece_count;
    uint32_t home_count; // the pieces that have a range of keys; the rest hold only the unsorted tail
    body_place *places, tag;
} sorting;

static float class_radius(uint32_t class)
{
    return 0.5F * (float)(1U << class / 8) * (1 + (float)(class % 8) / 8);
}

static void choose_levels(body_set *set)
{
    uint32_t count = 0, smallest = 0;
    for (uint32_t class = 0; class < RADIUS_CLASSES; class ++) {
        if (set->class_counts[class] == 0)
            continue;
        if (count == 0 || class >= smallest + CLASSES_PER_LEVEL)
            count++, smallest = class;
        const float largest = class_radius(class);
        const int32_t width = max_i((int32_t)contact_reach(2 * largest) + 1, NARROWEST_COLUMN);
        set->levels[count - 1] = (level){
            .width = width, .reciprocal = (UINT64_C(1) << 40) / (uint64_t)width + 1, .largest = largest};
        set->level_of_class[class] = (uint8_t)(count - 1);
    }
    set->level_count = count;
}

// The slot breaks ties, so no two keys are equal.
static uint64_t body_key(const body_set *set, const body *body)
{
    const cell pixel = position_pixel(body->at);
    const uint64_t column = column_key(set, set->level_of_class[radius_class(body->radius)], pixel.x);
    return column << COLUMN_SHIFT |
           (uint64_t)((uint32_t)(pixel.y + GRID_OUTSIDE) / GRID_Y_SLACK) << SLOT_BITS | body->slot;
}

static void sort_piece_alone(void *context, uint32_t index)
{
    const sorting *sorting = context;
    const body_set *set = sorting->set;
    const span own = block_span(index, sorting->piece_size, set->bodies.count);

    // Bodies that kept their column are still nearly in order. The others would spoil that, so they go apart.
    sort_entry stayed[LARGEST_PIECE], crossed[LARGEST_PIECE];
    uint32_t stayed_count = 0, crossed_count = 0;
    for (uint32_t i = own.first; i < own.end; i++) {
        if (set->bodies.at[i].flags & BODY_REMOVED)
            continue;
        const sort_entry entry = {body_key(set, &set->bodies.at[i]), i};
        if (i >= set->sorted || (entry.key ^ set->keys.at[i]) >> COLUMN_SHIFT) {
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
    piece->end = own.first + stayed_count + crossed_count;
    span core = {own.first, index < sorting->home_count ? piece->end : own.first};
    while (core.first < core.end && entries[core.first].key < piece->splitter)
        core.first++;
    while (index + 1 < sorting->home_count && core.first < core.end &&
           entries[core.end - 1].key >= piece[1].splitter)
        core.end--;
    piece->core = core;
}

// Counts each piece's arrivals, or with `copying` delivers them.
static void route_strays(const sorting *sorting, bool copying)
{
    const body_set *set = sorting->set;
    sort_piece *pieces = set->pieces.at;
    uint32_t home = 0;
    for (uint32_t p = 0; p < sorting->piece_count; p++) {
        const span strays[2] = {{p * sorting->piece_size, pieces[p].core.first},
                                {pieces[p].core.end, pieces[p].end}};
        for (int side = 0; side < 2; side++) {
            for (uint32_t i = strays[side].first; i < strays[side].end; i++) {
                const sort_entry entry = set->entries.at[i];
                while (entry.key < pieces[home].splitter)
                    home--;
                while (home + 1 < sorting->home_count && entry.key >= pieces[home + 1].splitter)
                    home++;
                if (copying)
                    set->arrivals.at[pieces[home].arrivals.end] = entry;
                pieces[home].arrivals.end++;
            }
        }
    }
}

static void exchange_strays(const sorting *sorting)
{
    route_strays(sorting, false);
    uint32_t arrived = 0, placed = 0;
    for (uint32_t p = 0; p < sorting->home_count; p++) {
        sort_piece *piece = &sorting->set->pieces.at[p];
        const uint32_t arriving = piece->arrivals.end;
        piece->arrivals = (span){arrived, arrived};
        piece->first_out = placed;
        arrived += arriving;
        placed += arriving + piece->core.end - piece->core.first;
    }
    route_strays(sorting, true);
}

static void place_piece(void *context, uint32_t index)
{
    const sorting *sorting = context;
    const body_set set = *sorting->set; // a copy, which the stores below cannot be thought to change
    sort_piece *piece = &set.pieces.at[index];
    sort_entry *arrival = set.arrivals.at + piece->arrivals.first,
               *arrivals_end = set.arrivals.at + piece->arrivals.end;
    const sort_entry *core = set.entries.at + piece->core.first, *core_end = set.entries.at + piece->core.end;
    // This piece's stretch of the scratch array serves the sort, and then lists the columns that begin here.
    sort_entry *scratch = set.scratch.at + piece->first_out;
    sl_sort(arrival, (uint32_t)(arrivals_end - arrival), scratch);

    uint32_t column_count = 0;
    uint64_t column = UINT64_MAX;
    for (uint32_t out = piece->first_out; core < core_end || arrival < arrivals_end; out++) {
        const bool arrives = arrival < arrivals_end && (core == core_end || arrival->key < core->key);
        const sort_entry entry = arrives ? *arrival++ : *core++;
        const body *body = &set.bodies.at[entry.value];
        set.spare.at[out] = *body;
        set.keys.at[out] = entry.key;
        set.x.at[out] = (int32_t)(body->at.x >> (32 - GRID_SHIFT));
        set.y.at[out] = (int32_t)(body->at.y >> (32 - GRID_SHIFT));
        set.radius.at[out] = body->radius;
        set.category.at[out] = body->category;
        sorting->places[body->slot] = sorting->tag | out;
        if (entry.key >> COLUMN_SHIFT != column) {
            column = entry.key >> COLUMN_SHIFT;
            scratch[column_count++] = (sort_entry){column, out};
        }
    }
    piece->column_count = column_count;
}

static void join_columns(const sorting *sorting)
{
    body_set *set = sorting->set;
    uint32_t count = 0;
    for (uint32_t p = 0; p < sorting->home_count; p++) {
        const sort_entry *found = set->scratch.at + set->pieces.at[p].first_out;
        for (uint32_t i = 0; i < set->pieces.at[p].column_count; i++) {
            const column next = {(uint32_t)found[i].key, found[i].value};
            if (count > 0 && set->columns.at[count - 1].key == next.key)
                continue;
            level *level = &set->levels[next.key >> COLUMN_BITS];
            if (level->end_column == 0)
                level->first_column = count;
            set->columns.at[count++] = next;
            level->end_column = count;
        }
    }
    set->columns.at[count] = (column){UINT32_MAX, set->living};
    set->columns.count = count;
}

void sl_set_sort(body_set *set, jobs *jobs, body_place *places, body_place tag)
{
    if (set->bodies.count == 0)
        return;
    choose_levels(set);
    sorting sorting = {.set = set, .piece_size = set_piece_size(set->bodies.count), .tag = tag};
    sorting.places = places;
    sorting.piece_count = divide_up(set->bodies.count, sorting.piece_size);
    sorting.home_count = max_u(divide_up(set->sorted, sorting.piece_size), 1);
    for (uint32_t p = 0; p < sorting.home_count; p++)
        set->pieces.at[p] =
            (sort_piece){.splitter = p > 0 ? set->keys.at[(size_t)p * sorting.piece_size] : 0};

    sl_jobs_run(jobs, "bodies.sort", sort_piece_alone, &sorting, sorting.piece_count);
    exchange_strays(&sorting);
    sl_jobs_run(jobs, "bodies.place", place_piece, &sorting, sorting.home_count);
    join_columns(&sorting);
    SWAP(set->bodies.at, set->spare.at);
    SWAP(set->bodies.capacity, set->spare.capacity);
    set->bodies.count = set->sorted = set->living;
}
