// The kernel that finds the pairs of bodies that are near each other.
//
// A band takes its columns one at a time. A column has a cursor in every other column that its bodies could
// touch. As the search goes down the column, the cursors slide down with it, and each body is tested against
// eight candidates at once. A pair of awake bodies is found by the one in the level of smaller radii, or else
// by the one that comes first.
// Each body is widened by its motion in this step.
//
// Where bodies are sparse, most have no candidate at all. There, eight are first screened together against
// one neighbour at a time, and only those that it finds near something are tested alone.
#include "bodies/contacts/pairs.h"

#include "bodies/contacts/narrow_phase.h"
#include "terrain/empty_box.h"

enum {
    // Screening gives up after this many neighbours in one column, since it would then cost more than it
    // saves.
    MAX_SCREENED = 24
};

// The body that is being tested, in every lane, or eight that are being screened.
typedef struct tested_body {
    i32x8 x, y;
    f32x8 extent;
    uint32_t index;
} tested_body;

static cursor cursor_in(const pair_search *search, const body_set *set, uint32_t column, int32_t reach,
                        float per_radius)
{
    return (cursor){.set = set,
                    .x = set->x.at,
                    .y = set->y.at,
                    .extents = set == search->awake ? search->stepper->extents.at : set->radius.at,
                    .next = set->columns.at[column].first,
                    .end = set->columns.at[column + 1].first,
                    .reach = (reach + GRID_Y_SLACK) << GRID_SHIFT,
                    .per_radius = per_radius / GRID_UNIT};
}

static void add_cursors(const pair_search *search, const body_set *set, uint32_t level, uint32_t own_column)
{
    const body_set *awake = search->awake;
    const column own = awake->columns.at[own_column];
    const struct level *own_level = &awake->levels[own.key >> COLUMN_BITS];
    const bool sleeping = set == &search->stepper->bodies->sets[SET_ASLEEP];
    const float *column_extents = search->stepper->column_extents.at;
    const float largest = set == awake ? (float)set->levels[level].width / 2 : set->levels[level].largest;
    const float extents = column_extents[own_column] + largest;
    int32_t reach = (int32_t)contact_reach(extents) + 1 + (sleeping ? (int32_t)extents + 1 : 0);

    const int32_t left = column_left(awake, own);
    // Within its own level, a column is tested only against the one directly to its right.
    const bool has_neighbor = awake->columns.at[own_column + 1].key == own.key + 1;
    span columns = {own_column + 1, own_column + 1 + has_neighbor};
    if (&set->levels[level] != own_level)
        columns = sl_set_columns(set, level, left - reach, left + own_level->width - 1 + reach);
    for (uint32_t column = columns.first; column < columns.end; column++) {
        if (set == awake)
            reach = (int32_t)contact_reach(column_extents[own_column] + column_extents[column]) + 1;
        cursor cursor = cursor_in(search, set, column, reach,
                                  sleeping ? WAKE_REACH_FACTOR : 1 + CONTACT_MARGIN_PER_RADIUS);
        cursor.next = sl_set_seek(set, column, awake->y.at[own.first] - (reach << GRID_SHIFT));
        cursor.band = set == awake ? search->stepper->column_band.at[column] : 0;
        (void)ARRAY_PUSH(search->stepper->bodies->heap, search->band->cursors, cursor);
    }
}

// Returns a bit for each lane in which two bodies are within reach of each other.
LANE_FUNCTION uint32_t within_reach(const tested_body *tested, const cursor *cursor, i32x8 x, i32x8 y,
                                    f32x8 extent)
{
    const f32x8 dx = to_float(x - tested->x), dy = to_float(y - tested->y);
    const f32x8 reach = (extent + tested->extent) * cursor->per_radius + CONTACT_MARGIN / GRID_UNIT;
    return lane_bits(less(dx * dx + dy * dy, reach * reach));
}

LANE_FUNCTION uint32_t within_reach_of_eight(const tested_body *tested, const cursor *cursor, uint32_t first)
{
    return within_reach(tested, cursor, load8_i(cursor->x + first), load8_i(cursor->y + first),
                        load8(cursor->extents + first)) &
           ((1U << min_u(cursor->end - first, LANES)) - 1);
}

// Queues the eight bodies from `first` on if any of them is within reach. Returns the new length of the
// queue.
LANE_FUNCTION uint32_t queue_candidates(pair_search *search, uint32_t queued, const tested_body *tested,
                                        const cursor *cursor, uint32_t first)
{
    const uint32_t lanes = within_reach_of_eight(tested, cursor, first);
    search->queue[queued] = (candidate_group){cursor, tested->index, first, lanes};
    queued += lanes != 0;
    if (queued < QUEUE_LENGTH - 1)
        return queued;
    KERNEL(sl_collide_queued)(search, queued);
    return 0;
}

static bool can_collide(const pair_search *search, uint32_t index)
{
    const body *body = &search->awake->bodies.at[index];
    return !(body->flags & BODY_SENSOR) && search->stepper->bodies->surfaces.at[body->slot].mask != 0;
}

// Tests a body against a cursor's column, from `first` down to the end of its reach. Returns the new length
// of the queue.
LANE_FUNCTION uint32_t scan_column(pair_search *search, uint32_t queued, const tested_body *tested,
                                   const cursor *cursor, uint32_t first)
{
    queued = queue_candidates(search, queued, tested, cursor, first);
    while (cursor->y[first + LANES - 1] <= tested->y[0] + cursor->reach && (first += LANES) < cursor->end) {
        KERNEL(sl_collide_queued)(search, queued);
        if (!can_collide(search, tested->index) ||
            (cursor->set == search->awake && search->index == tested->index && is_full(search)))
            return 0;
        queued = queue_candidates(search, 0, tested, cursor, first);
    }
    return queued;
}

// Moves a cursor past the bodies that are too far above the tested one. They are also too far above all that
// follow it.
LANE_FUNCTION uint32_t advance_cursor(const tested_body *tested, cursor *cursor)
{
    const i32x8 top = tested->y - cursor->reach;
    uint32_t next = cursor->next, passed;
    do {
        passed = (uint32_t)lowest_bit(~(uint64_t)lane_bits(less_i(load8_i(cursor->y + next), top)));
        next = min_u(next + passed, cursor->end);
    } while (passed == LANES && next < cursor->end);
    return cursor->next = next;
}

// Returns a bit for each of the eight bodies from `first` on in the column `own` that may have a candidate.
LANE_FUNCTION uint32_t screen(const cursor *own, cursor *cursors, const cursor *cursors_end, uint32_t first)
{
    const uint32_t all = (1U << LANES) - 1;
    const tested_body eight = {load8_i(own->x + first), load8_i(own->y + first), load8(own->extents + first),
                               first};
    uint32_t near = 0;
    for (uint32_t next = first + 1; next < own->end; next++) {
        near |= within_reach_of_eight(&eight, own, next);
        const uint32_t in_column = (1U << min_u(own->end - next, LANES)) - 1;
        if (!(lane_bits(less_i(load8_i(own->y + next), eight.y + own->reach + 1)) & in_column))
            break;
        if (next - first == LANES)
            return all;
    }
    const tested_body top = {.y = splat_i(own->y[first])};
    for (cursor *cursor = cursors; cursor < cursors_end; cursor++) {
        const uint32_t start = advance_cursor(&top, cursor);
        const int32_t bottom = own->y[first + LANES - 1] + cursor->reach + (GRID_Y_SLACK << GRID_SHIFT);
        if (start + MAX_SCREENED < cursor->end && cursor->y[start + MAX_SCREENED] <= bottom)
            return all;
        for (uint32_t i = start; i < cursor->end && cursor->y[i] <= bottom; i++)
            near |= within_reach(&eight, cursor, splat_i(cursor->x[i]), splat_i(cursor->y[i]),
                                 splat(cursor->extents[i]));
    }
    return near;
}

static void open_cursors(const pair_search *search, uint32_t column)
{
    const bodies *bodies = search->stepper->bodies;
    search->band->cursors.count = 0;
    for (uint32_t level = search->awake->columns.at[column].key >> COLUMN_BITS;
         level < search->awake->level_count; level++)
        add_cursors(search, search->awake, level, column);
    for (set_name name = SET_ASLEEP; name <= SET_STATIC; name++)
        for (uint32_t level = 0; level < bodies->sets[name].level_count; level++)
            add_cursors(search, &bodies->sets[name], level, column);
}

// Follows the empty space down a column.
typedef struct terrain_watch {
    const stepper *stepper;
    int32_t left, right; // px: of the column
    float clearance;     // px: a body that is this far from the terrain cannot reach it without becoming fast
    int32_t clear_until; // in grid units: a body above this is that far
    empty_box_cache empty_box;
} terrain_watch;

static terrain_watch watch_terrain(const stepper *stepper, uint32_t column)
{
    const body_set *awake = awake_set(stepper);
    const level *level = &awake->levels[awake->columns.at[column].key >> COLUMN_BITS];
    const int32_t left = column_left(awake, awake->columns.at[column]);
    return (terrain_watch){.stepper = stepper,
                           .left = left,
                           .right = left + level->width,
                           .clearance = max_f((float)level->width / 2, level->largest + CONTACT_MARGIN),
                           .clear_until = INT32_MIN};
}

// Returns a bit for each of `count` bodies from `first` on that may touch the terrain, or is resisted by it.
// It gives them all the clearance of open space.
LANE_FUNCTION uint32_t find_near_terrain(terrain_watch *watch, uint32_t first, uint32_t count)
{
    const bodies *bodies = watch->stepper->bodies;
    const body_set *awake = awake_set(watch->stepper);
    float *clearances = &watch->stepper->clearances.at[first];
    if (count == LANES)
        store8(clearances, splat(watch->clearance));
    for (uint32_t lane = 0; lane < count && count < LANES; lane++)
        clearances[lane] = watch->clearance;

    uint32_t near = 0;
    for (uint32_t lane = 0; lane < count && bodies->resistances.count > 0; lane++)
        near |= (uint32_t)((awake->bodies.at[first + lane].flags & BODY_RESISTED) != 0) << lane;
    const uint32_t clear = lane_bits(less_i(load8_i(&awake->y.at[first]), splat_i(watch->clear_until)));
    const int32_t half_size = (int32_t)watch->clearance + 1;
    EACH_BIT (lane, ~clear & ~near & ((1U << count) - 1)) {
        const int32_t y = awake->y.at[first + (uint32_t)lane] >> GRID_SHIFT;
        const box across = box_grow((box){watch->left, y - GRID_Y_SLACK, watch->right, y + 1}, half_size);
        if (terrain_box_is_empty(&watch->empty_box, bodies->terrain, across))
            watch->clear_until = (watch->empty_box.known.y1 - half_size) * (1 << GRID_SHIFT);
        else
            near |= 1U << lane;
    }
    return near;
}

static void search_column(pair_search *search, uint32_t column, uint32_t band_index)
{
    const stepper *stepper = search->stepper;
    const body_set *awake = search->awake;
    open_cursors(search, column);
    cursor *const cursors = search->band->cursors.at;
    cursor *const cursors_end = cursors + search->band->cursors.count;
    cursor own =
        cursor_in(search, awake, column, (int32_t)contact_reach(2 * stepper->column_extents.at[column]) + 1,
                  1 + CONTACT_MARGIN_PER_RADIUS);
    own.band = band_index;

    terrain_watch watch = watch_terrain(stepper, column);
    // Screening changes no result, so any guess will do. In a crowd, the middle bodies had contacts.
    const body *middle = &awake->bodies.at[(own.next + own.end) / 2];
    const bool sparse = own.end - own.next >= LANES && middle[-1].cached_count + middle[0].cached_count == 0;
    uint32_t queued = 0;
    for (uint32_t first = own.next; first < own.end; first += LANES) {
        const uint32_t count = min_u(own.end - first, LANES),
                       near_terrain = find_near_terrain(&watch, first, count);
        const uint32_t near =
            sparse && count == LANES ? screen(&own, cursors, cursors_end, first) : (1U << count) - 1;
        EACH_BIT (lane, near | near_terrain) {
            const uint32_t i = first + (uint32_t)lane;
            const tested_body tested = {splat_i(own.x[i]), splat_i(own.y[i]), splat(own.extents[i]), i};
            if (near_terrain >> lane & 1)
                search->queue[queued++] = (candidate_group){.index = i};
            queued = scan_column(search, queued, &tested, &own, i + 1);
            for (cursor *cursor = cursors; cursor < cursors_end; cursor++)
                queued = scan_column(search, queued, &tested, cursor, advance_cursor(&tested, cursor));
        }
    }
    KERNEL(sl_collide_queued)(search, queued);
}

void KERNEL(sl_find_contacts)(void *context, uint32_t block)
{
    const stepper *stepper = context;
    band *band = &stepper->bands.at[block];
    band->contacts.count = band->approaches.count = band->members.count = band->to_wake.count = 0;
    band->touches = (span){block, block + 1};
    shape_workspace_reset(&band->shapes);
    if (!ARRAY_RESERVE(stepper->bodies->heap, band->cursors, 1))
        return;
    pair_search search; // its queue is too large to clear
    search.stepper = stepper;
    search.awake = awake_set(stepper);
    search.band = band;
    search.index = UINT32_MAX;
    search.first_contact = search.first_approach = search.tangles = 0;
    for (uint32_t i = band->columns.first; i < band->columns.end; i++)
        search_column(&search, stepper->column_order.at[i], block);
    (void)ARRAY_RESERVE(stepper->bodies->heap, band->members, 2 * band->contacts.count);
}
