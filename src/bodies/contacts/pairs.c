// The kernel that finds the pairs of bodies that are near each other.
//
// A band takes its columns one at a time. A column has a cursor in every other column that its bodies could
// touch, and as the search goes down the column, the cursors slide down with it. A pair of awake bodies is
// found by the one in the level of smaller radii, or else by the one that comes first. Each body is widened
// by its motion in this step.
//
// Eight bodies are tested together against one neighbour at a time, and each lane gathers a bit for each of
// its hits. In a heap there are more neighbours than bits, so there each body is tested alone against eight.
#include "bodies/contacts/pairs.h"

#include "base/lane_list.h"
#include "base/prefetch.h"
#include "bodies/contacts/narrow_phase.h"
#include "terrain/empty_box.h"

enum {
    // A body that has this many neighbours in one column may be in a heap. Its pairs are then turned into
    // contacts as they come, so that its search can end when it has enough.
    CROWDED = 3 * LANES,
    MAX_HITS = 32,                      // the bits in a lane
    PREFETCH_DISTANCE = 4 * CACHE_LINE, // far enough ahead to hide a cache miss
    AWAKE_PLACES = SET_AWAKE << PLACE_SET_SHIFT,
    Y_STEP = GRID_Y_SLACK << GRID_SHIFT // grid units: the precision to which a column is sorted
};

// Eight bodies that are being tested, or one in every lane.
typedef struct tested_body {
    i32x8 x, y;
    f32x8 extent;
    int32_t top; // the y of the first, rounded down so that no later body of its column is above it
    uint32_t index;
} tested_body;

// `reach` is in px.
static cursor cursor_in(const pair_search *search, const body_set *set, uint32_t column, float reach)
{
    const set_name name = (set_name)(set - search->stepper->bodies->sets);
    return (cursor){.x = set->x.at,
                    .y = set->y.at,
                    .extents = name == SET_AWAKE ? search->stepper->extents.at : set->radius.at,
                    .next = set->columns.at[column].first,
                    .end = set->columns.at[column + 1].first,
                    .reach = (int32_t)(reach / GRID_UNIT) + 2,
                    .per_radius =
                        (name == SET_ASLEEP ? WAKE_REACH_FACTOR : 1 + CONTACT_MARGIN_PER_RADIUS) / GRID_UNIT,
                    .set = (body_place)name << PLACE_SET_SHIFT,
                    .band = name == SET_AWAKE ? search->stepper->column_band.at[column] : 0};
}

// Opens a cursor in each column of a level, other than its own, that a column's bodies could touch.
static void add_cursors(const pair_search *search, const body_set *set, uint32_t level, uint32_t own_column)
{
    const body_set *awake = search->awake;
    const column own = awake->columns.at[own_column];
    const bool sleeping = set == &search->stepper->bodies->sets[SET_ASLEEP];
    const float *column_extents = search->stepper->column_extents.at;
    const float largest = set == awake ? (float)set->levels[level].width / 2 : set->levels[level].largest;
    const float extents = column_extents[own_column] + largest;
    float reach = contact_reach(extents) + (sleeping ? extents : 0);

    const int32_t left = column_left(awake, own), right = left + awake->levels[own.key >> COLUMN_BITS].width;
    const span columns = sl_set_columns(set, level, left - (int32_t)reach - 1, right + (int32_t)reach);
    for (uint32_t column = columns.first; column < columns.end; column++) {
        if (set == awake)
            reach = contact_reach(column_extents[own_column] + column_extents[column]);
        cursor cursor = cursor_in(search, set, column, reach);
        cursor.next = sl_set_seek(set, column, (awake->y.at[own.first] & -Y_STEP) - cursor.reach);
        (void)ARRAY_PUSH(search->stepper->bodies->heap, search->band->cursors, cursor);
    }
}

LANE_FUNCTION i32x8 within_reach(const tested_body *tested, const cursor *cursor, i32x8 x, i32x8 y,
                                 f32x8 extent)
{
    const f32x8 dx = to_float(x - tested->x), dy = to_float(y - tested->y);
    const f32x8 reach = (extent + tested->extent) * cursor->per_radius + CONTACT_MARGIN / GRID_UNIT;
    return less(dx * dx + dy * dy, reach * reach);
}

// Compares the tested bodies, lane by lane, with the eight from `first` on.
LANE_FUNCTION i32x8 within_reach_of_eight(const tested_body *tested, const cursor *cursor, uint32_t first)
{
    return within_reach(tested, cursor, load8_i(cursor->x + first), load8_i(cursor->y + first),
                        load8(cursor->extents + first));
}

// Queues those of the eight bodies from `first` on that are within reach of one. Returns the new length of
// the queue.
LANE_FUNCTION uint32_t queue_candidates(pair_search *search, uint32_t queued, const tested_body *tested,
                                        cursor *cursor, uint32_t first)
{
    const uint32_t lanes = lane_bits(within_reach_of_eight(tested, cursor, first)) &
                           ((1U << min_u(cursor->end - first, LANES)) - 1);
    cursor->found |= lanes;
    store8_i(&search->own[queued], splat_i((int32_t)tested->index));
    return queued + list_lanes(&search->other[queued], lanes, cursor->set + first);
}

// Empties the queue unless it has room for `wanted` more pairs. Returns its new length.
LANE_FUNCTION uint32_t make_room(pair_search *search, uint32_t queued, uint32_t wanted)
{
    if (__builtin_expect(queued + wanted <= QUEUE_LENGTH, true))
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
                                   cursor *cursor, uint32_t first)
{
    const int32_t bottom = tested->y[0] + cursor->reach;
    for (uint32_t next = first;;) {
        queued = make_room(search, queue_candidates(search, queued, tested, cursor, next), MAX_HITS + 1);
        next += LANES;
        if (__builtin_expect((cursor->y[next - 1] & -Y_STEP) > bottom || next >= cursor->end, true))
            return queued;
        if (next - first < CROWDED)
            continue;
        queued = make_room(search, queued, QUEUE_LENGTH);
        if (!can_collide(search, tested->index) ||
            (cursor->set == AWAKE_PLACES && is_full(search, tested->index)))
            return queued;
    }
}

// Moves a cursor past the bodies that are too far above the tested one. They are also too far above all that
// follow it.
LANE_FUNCTION uint32_t advance_cursor(const tested_body *tested, cursor *cursor)
{
    const i32x8 top = splat_i(tested->top - cursor->reach);
    uint32_t next = cursor->next, passed;
    do {
        passed = (uint32_t)lowest_bit(~(uint64_t)lane_bits(less_i(load8_i(cursor->y + next), top)));
        next = min_u(next + passed, cursor->end);
    } while (passed == LANES && next < cursor->end);
    return cursor->next = next;
}

static void open_cursors(const pair_search *search, uint32_t column)
{
    const bodies *bodies = search->stepper->bodies;
    search->band->cursors.count = 0;
    // Within its own level, a column is tested only against the one directly to its right.
    if (search->awake->columns.at[column + 1].key == search->awake->columns.at[column].key + 1) {
        const float *extents = &search->stepper->column_extents.at[column];
        (void)ARRAY_PUSH(
            bodies->heap, search->band->cursors,
            cursor_in(search, search->awake, column + 1, contact_reach(extents[0] + extents[1])));
    }
    for (uint32_t level = (search->awake->columns.at[column].key >> COLUMN_BITS) + 1;
         level < search->awake->level_count; level++)
        add_cursors(search, search->awake, level, column);
    for (set_name name = SET_ASLEEP; name <= SET_STATIC; name++)
        for (uint32_t level = 0; level < bodies->sets[name].level_count; level++)
            add_cursors(search, &bodies->sets[name], level, column);
}

// Follows the empty space down a column.
typedef struct terrain_watch {
    const stepper *stepper;
    float clearance;     // px: a body that is this far from the terrain cannot reach it without becoming fast
    int32_t half_size;   // px: of the square around a body that must be empty for that
    int32_t left, right; // px: of the strip that those squares lie in
    int32_t clear_until; // in grid units: a body above this is that far
    int32_t near_until;  // and one between that and this is not
} terrain_watch;

static terrain_watch watch_terrain(const stepper *stepper, uint32_t column)
{
    const body_set *awake = awake_set(stepper);
    const level *level = &awake->levels[awake->columns.at[column].key >> COLUMN_BITS];
    const float clearance = max_f((float)level->width / 2, level->largest + CONTACT_MARGIN);
    const int32_t left = column_left(awake, awake->columns.at[column]), half_size = (int32_t)clearance + 1;
    return (terrain_watch){stepper,   clearance, half_size, left - half_size, left + level->width + half_size,
                           INT32_MIN, INT32_MIN};
}

// Finds the next terrain from a body at the pixel row `y` on. Beyond the world, all counts as terrain.
static void look_down(terrain_watch *watch, int32_t y)
{
    const terrain *terrain = watch->stepper->bodies->terrain;
    const int32_t top = y - GRID_Y_SLACK - watch->half_size, bottom = y + 1 + watch->half_size;
    const box below = {watch->left, top, watch->right, min_i(bottom + LONGEST_EXTENSION, terrain->bounds.y1)};
    int32_t clear = top, blocked = top + 1;
    if (bottom <= below.y1 && box_contains(terrain->bounds, below)) {
        clear = sl_terrain_first_occupied_row(terrain, below);
        blocked = clear < below.y1 ? clear + SUBCELL : clear - 2 * watch->half_size - GRID_Y_SLACK;
    }
    watch->clear_until = (clear - watch->half_size) * (1 << GRID_SHIFT);
    watch->near_until = (blocked + GRID_Y_SLACK + watch->half_size) * (1 << GRID_SHIFT);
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
    EACH_BIT (lane, ~clear & ((1U << count) - 1)) {
        const int32_t y = awake->y.at[first + (uint32_t)lane];
        if (y >= watch->near_until)
            look_down(watch, y >> GRID_SHIFT);
        near |= (uint32_t)(y >= watch->clear_until) << lane;
    }
    return near;
}

// A column that is being searched.
typedef struct column_search {
    pair_search *search;
    cursor own;
    cursor *cursors, *cursors_end; // in the other columns
} column_search;

// Queues a body's pair with the terrain if it is `near`.
LANE_FUNCTION uint32_t queue_terrain(pair_search *search, uint32_t queued, uint32_t index, uint32_t near)
{
    search->own[queued] = index;
    search->other[queued] = (body_place)TERRAIN_CANDIDATE << PLACE_SET_SHIFT | index;
    return queued + near;
}

// Searches for some bodies one by one. This and the like return the new length of the queue.
static __attribute__((noinline)) uint32_t search_singly(column_search *column, uint32_t queued, span bodies,
                                                        uint32_t near_terrain)
{
    pair_search *search = column->search;
    cursor *own = &column->own;
    for (uint32_t i = bodies.first; i < bodies.end; i++) {
        const tested_body tested = {splat_i(own->x[i]), splat_i(own->y[i]), splat(own->extents[i]),
                                    own->y[i] & -Y_STEP, i};
        queued = queue_terrain(search, queued, i, near_terrain >> (i - bodies.first) & 1);
        queued = scan_column(search, queued, &tested, own, i + 1);
        for (cursor *cursor = column->cursors; cursor < column->cursors_end; cursor++)
            queued = scan_column(search, queued, &tested, cursor, advance_cursor(&tested, cursor));
    }
    return queued;
}

// Gives each of eight bodies a bit for each of its hits among those that follow it in its column. This and
// the next return false if the bits are too few.
LANE_FUNCTION bool test_own_column(const tested_body *eight, const cursor *own, i32x8 *hits)
{
    const i32x8 following = (int32_t)(own->end - eight->index) - (i32x8){1, 2, 3, 4, 5, 6, 7, 8};
    const i32x8 bottom = (eight->y + own->reach) | (Y_STEP - 1);
    for (int32_t step = 0; step < MAX_HITS; step++) {
        const uint32_t first = eight->index + 1 + (uint32_t)step;
        const i32x8 in_range = less_i(splat_i(step), following) & ~less_i(bottom, load8_i(own->y + first));
        if (!lane_bits(in_range))
            return true;
        *hits |= within_reach_of_eight(eight, own, first) & in_range & (int32_t)(1U << step);
    }
    return false;
}

// Sets a cursor's hits for eight bodies, none of which is below `lowest`.
LANE_FUNCTION bool test_column(const tested_body *eight, int32_t lowest, cursor *cursor, i32x8 *any)
{
    const uint32_t first = advance_cursor(eight, cursor);
    prefetch_beyond(cursor->x + first, PREFETCH_DISTANCE);
    prefetch_beyond(cursor->y + first, PREFETCH_DISTANCE);
    prefetch_beyond(cursor->extents + first, PREFETCH_DISTANCE);
    const int32_t bottom = (lowest + cursor->reach) | (Y_STEP - 1);
    uint32_t count = 0;
    for (uint32_t passed = LANES; passed == LANES && count < MAX_HITS; count += passed)
        passed = (uint32_t)lowest_bit(lane_bits(less_i(splat_i(bottom), load8_i(cursor->y + first + count))) |
                                      1U << LANES);
    count = min_u(count, cursor->end - first);
    i32x8 hits = splat_i(0);
    for (uint32_t i = first + count; i-- > first;)
        hits = (i32x8)((u32x8)hits + (u32x8)hits -
                       (u32x8)within_reach(eight, cursor, splat_i(cursor->x[i]), splat_i(cursor->y[i]),
                                           splat(cursor->extents[i])));
    store8_i(cursor->hits, hits);
    *any |= hits;
    return count < MAX_HITS;
}

// Queues a body's hits, whose bits count from the place `first`.
LANE_FUNCTION uint32_t queue_hits(pair_search *search, uint32_t queued, uint32_t index, uint64_t hits,
                                  body_place first)
{
    do {
        const int32_t skipped = lowest_bit(hits | bit(MAX_HITS));
        store8_i(&search->own[queued], splat_i((int32_t)index));
        queued += list_lanes(&search->other[queued], hits >> skipped & UINT8_MAX, first + (uint32_t)skipped);
        hits &= ~(uint64_t)UINT8_MAX << skipped;
    } while (__builtin_expect(hits != 0, false));
    return make_room(search, queued, MAX_HITS + 1);
}

// Searches for up to eight bodies at once.
LANE_FUNCTION uint32_t search_together(column_search *column, uint32_t queued, span bodies,
                                       uint32_t near_terrain)
{
    pair_search *search = column->search;
    const cursor *own = &column->own;
    cursor *const cursors = column->cursors, *const cursors_end = column->cursors_end;
    const uint32_t first = bodies.first, used = (1U << (bodies.end - first)) - 1;
    const tested_body eight = {load8_i(own->x + first), load8_i(own->y + first), load8(own->extents + first),
                               own->y[first] & -Y_STEP, first};
    i32x8 any = splat_i(0);
    bool fits = test_own_column(&eight, own, &any);
    uint32_t own_hits[LANES];
    store8_i(own_hits, any);
    for (cursor *cursor = cursors; cursor < cursors_end; cursor++)
        fits &= test_column(&eight, own->y[bodies.end - 1] | (Y_STEP - 1), cursor, &any);
    if (!fits)
        return search_singly(column, queued, bodies, near_terrain);

    // The narrow phase will read the neighbours next. In a crowd it needs them all.
    if (cursors < cursors_end && cursors->set == AWAKE_PLACES && lane_bits(is_zero_i(any)) == 0)
        prefetch_run_beyond(&search->awake->bodies.at[cursors->next], LANES / 2 * sizeof(body),
                            LANES * sizeof(body));
    EACH_BIT (lane, (lane_bits(~is_zero_i(any)) & used) | near_terrain) {
        const uint32_t i = first + (uint32_t)lane;
        __builtin_prefetch(&search->awake->bodies.at[i]);
        if (near_terrain)
            queued = queue_terrain(search, queued, i, near_terrain >> lane & 1);
        queued = queue_hits(search, queued, i, own_hits[lane], AWAKE_PLACES + i + 1);
        for (cursor *cursor = cursors; cursor < cursors_end; cursor++) {
            cursor->found |= cursor->hits[lane];
            queued = queue_hits(search, queued, i, cursor->hits[lane], cursor->set + cursor->next);
        }
    }
    return queued;
}

static uint32_t search_column(pair_search *search, uint32_t queued, uint32_t index)
{
    const stepper *stepper = search->stepper;
    open_cursors(search, index);
    column_search column = {
        search, cursor_in(search, search->awake, index, contact_reach(2 * stepper->column_extents.at[index])),
        search->band->cursors.at, ARRAY_END(search->band->cursors)};
    terrain_watch watch = watch_terrain(stepper, index);
    for (uint32_t first = column.own.next; first < column.own.end; first += LANES) {
        const span bodies = {first, min_u(first + LANES, column.own.end)};
        queued =
            search_together(&column, queued, bodies, find_near_terrain(&watch, first, bodies.end - first));
    }
    for (const cursor *cursor = column.cursors; cursor < column.cursors_end; cursor++)
        if (cursor->found && cursor->set == AWAKE_PLACES)
            band_touches(search->band, cursor->band);
    return queued;
}

void KERNEL(sl_find_contacts)(void *context, uint32_t block)
{
    const stepper *stepper = context;
    band *band = &stepper->bands.at[block];
    band->contacts.count = band->approaches.count = band->members.count = band->to_wake.count = 0;
    band->touches = (span){block, block + 1};
    band->has_extras = band->has_bounces = false;
    shape_workspace_reset(&band->shapes);
    pair_search search; // its queue is too large to clear
    search.stepper = stepper;
    search.awake = awake_set(stepper);
    search.band = band;
    search.tangled = search.sated = NO_SLOT;
    search.tangles = 0;
    uint32_t queued = 0;
    for (uint32_t i = band->columns.first; i < band->columns.end; i++)
        queued = search_column(&search, queued, stepper->column_order.at[i]);
    KERNEL(sl_collide_queued)(&search, queued);
    (void)band_reserve_members(stepper->bodies->heap, band);
}
