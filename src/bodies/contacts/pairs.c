// Finding contacts: a kernel.
//
// A band takes its columns one at a time. Each has a cursor in every column that it could touch, and as it
// goes down its own bodies the cursors slide down with it, so each body is tested against eight candidates at
// once. A pair of awake bodies is found by the one in the smaller level, or else by the one that comes first.
#include "base/random.h"
#include "bodies/stepper.h"
#include "terrain/empty_box.h"
#include "terrain/read.h"

enum {
    // A body finds at most this many contacts, so that a thousand bodies at one point cost no more than a
    // crowd.
    MAX_CONTACTS = 48,
    QUEUE_LENGTH = 256
};

// Pairs this deep, as a share of their radii, are not warm started: the old impulse would throw them apart.
static const float DEEP_OVERLAP = 0.5F;

// Up to eight bodies, from `first` on, that are within reach of one awake body.
typedef struct sighting {
    const cursor *cursor; // null for the terrain
    uint32_t index;
    uint32_t first, lanes;
} sighting;

// Sightings are queued and turned into contacts later. That keeps unpredictable branches out of the scan, and
// lets the loads of many contacts overlap.
typedef struct search {
    const stepper *stepper;
    const body_set *awake;
    band *band;
    uint32_t index, first_contact; // the last body to get contacts, and where they start
    sighting queue[QUEUE_LENGTH];
} search;

// The body that is being tested.
typedef struct probe {
    i32x8 x, y;
    f32x8 radius;
    uint32_t index;
} probe;

static cursor cursor_in(const body_set *set, uint32_t column, int32_t reach, float per_radius)
{
    return (cursor){.set = set,
                    .x = set->x.at,
                    .y = set->y.at,
                    .radius = set->radius.at,
                    .next = set->columns.at[column].first,
                    .end = set->columns.at[column + 1].first,
                    .reach = (reach + GRID_Y_SLACK) << GRID_SHIFT,
                    .per_radius = per_radius / GRID_UNIT};
}

static void add_cursors(const search *search, const body_set *set, uint32_t level, uint32_t own_column)
{
    const body_set *awake = search->awake;
    const column own = awake->columns.at[own_column];
    const struct level *own_level = &awake->levels[own.key >> COLUMN_BITS];
    // Sleepers are met early, so that they are awake by the time they are touched.
    const bool sleeping = set == &search->stepper->bodies->sets[SET_ASLEEP];
    const float radii = own_level->largest + set->levels[level].largest;
    const int32_t reach = (int32_t)contact_reach(radii) + 1 + (sleeping ? (int32_t)radii + 1 : 0);

    const int32_t left = column_left(awake, own);
    span columns = {own_column + 1, own_column + 1 + (awake->columns.at[own_column + 1].key == own.key + 1)};
    if (&set->levels[level] != own_level)
        columns = sl_set_columns(set, level, left - reach, left + own_level->width - 1 + reach);
    for (uint32_t column = columns.first; column < columns.end; column++) {
        cursor cursor = cursor_in(set, column, reach, sleeping ? 2 : 1 + CONTACT_MARGIN_PER_RADIUS);
        cursor.next = sl_set_seek(set, column, awake->y.at[own.first] - (reach << GRID_SHIFT));
        cursor.band = set == awake ? search->stepper->column_band.at[column] : 0;
        (void)ARRAY_PUSH(search->stepper->bodies->heap, search->band->cursors, cursor);
    }
}

// Bodies at one point part in a direction of their own, so that a heap of them spreads in both axes.
static vec arbitrary_normal(const body *a, const body *b)
{
    return vec_from_angle(PI * random_signed(hash_join(a->slot, b->slot)));
}

static bool is_full(const search *search)
{
    return search->band->contacts.count - search->first_contact == MAX_CONTACTS;
}

static cached_contact warm_start(const search *search, const body *a, const body *b, bool b_is_awake)
{
    const uint32_t guess = search->band->contacts.count - search->first_contact;
    const cached_contact *found = recall(search->awake, a, b->slot, guess);
    if (found)
        return *found;
    found = b_is_awake ? recall(search->awake, b, a->slot, 0) : NULL;
    return found ? (cached_contact){b->slot, found->normal, found->tangent, -found->rolling}
                 : (cached_contact){.partner = b->slot};
}

LANE_FUNCTION void meet(const search *search, const cursor *cursor, uint32_t other)
{
    const stepper *stepper = search->stepper;
    band *band = search->band;
    const bool awake = cursor->set == search->awake;
    const body *a = &search->awake->bodies.at[search->index], *b = &cursor->set->bodies.at[other];
    const surface *surface_a = &stepper->bodies->surfaces.at[a->slot],
                  *surface_b = &stepper->bodies->surfaces.at[b->slot];
    if (!(a->category & surface_b->mask) || !(b->category & surface_a->mask) ||
        (a->flags | b->flags) & (BODY_REMOVED | BODY_SENSOR))
        return;

    const vec offset = position_sub(b->at, a->at);
    const float distance = vec_length(offset), radii = a->radius + b->radius, separation = distance - radii;
    const vec normal = distance > 1e-4F ? vec_scale(offset, 1 / distance) : arbitrary_normal(a, b);
    const float closing =
        max_f(vec_dot(vec_sub(a->velocity, b->velocity), normal), 0) * stepper->rules.seconds;
    if (cursor->set == &stepper->bodies->sets[SET_ASLEEP]) {
        if (separation < CONTACT_MARGIN + 2 * closing)
            (void)ARRAY_PUSH(stepper->bodies->heap, band->woken, b->slot);
        return;
    }
    if (separation >= CONTACT_MARGIN + closing || a->inverse_mass + b->inverse_mass == 0 || is_full(search))
        return;

    const float resistance = max_f(surface_a->rolling_resistance, surface_b->rolling_resistance);
    const cached_contact impulses = separation > -DEEP_OVERLAP * radii ? warm_start(search, a, b, awake)
                                                                       : (cached_contact){.partner = b->slot};
    band->contacts.at[band->contacts.count++] = (contact){
        .a = search->index,
        .b = awake ? other : band->ground,
        .normal = normal,
        .separation = separation,
        .friction = surface_a->friction_root * surface_b->friction_root,
        .restitution = max_f(surface_a->restitution, surface_b->restitution),
        .rolling_limit = resistance * min_f(a->radius, b->radius),
        .impulses = impulses,
    };
    if (awake)
        band->touches =
            (span){min_u(band->touches.first, cursor->band), max_u(band->touches.end, cursor->band + 1)};
}

static void empty_queue(search *search, uint32_t queued)
{
    band *band = search->band;
    if (!ARRAY_RESERVE(search->stepper->bodies->heap, band->contacts, band->contacts.count + queued * LANES))
        return;
    for (uint32_t i = 0; i < queued; i++) {
        const sighting seen = search->queue[i];
        const sighting ahead = search->queue[min_u(i + 4, queued - 1)];
        __builtin_prefetch(&search->awake->bodies.at[ahead.index]);
        if (ahead.cursor)
            __builtin_prefetch(
                &ahead.cursor->set->bodies.at[ahead.first + (uint32_t)lowest_bit(ahead.lanes)]);
        search->first_contact = seen.index == search->index ? search->first_contact : band->contacts.count;
        search->index = seen.index;
        if (!seen.cursor)
            sl_find_terrain_contacts(search->stepper, band, seen.index);
        EACH_BIT (lane, seen.lanes)
            meet(search, seen.cursor, seen.first + (uint32_t)lane);
    }
}

// Queues the eight bodies from `first`, if any is within reach. Gives the new length of the queue.
LANE_FUNCTION uint32_t sight(search *search, uint32_t queued, const probe *probe, const cursor *cursor,
                             uint32_t first)
{
    const f32x8 dx = to_float(load8_i(cursor->x + first) - probe->x);
    const f32x8 dy = to_float(load8_i(cursor->y + first) - probe->y);
    const f32x8 reach =
        (load8(cursor->radius + first) + probe->radius) * cursor->per_radius + CONTACT_MARGIN / GRID_UNIT;
    const uint32_t lanes =
        lane_bits(less(dx * dx + dy * dy, reach * reach)) & ((1U << min_u(cursor->end - first, LANES)) - 1);
    search->queue[queued] = (sighting){cursor, probe->index, first, lanes};
    queued += lanes != 0;
    if (queued < QUEUE_LENGTH - 1)
        return queued;
    empty_queue(search, queued);
    return 0;
}

LANE_FUNCTION uint32_t scan(search *search, uint32_t queued, const probe *probe, const cursor *cursor,
                            uint32_t first)
{
    queued = sight(search, queued, probe, cursor, first);
    while (cursor->y[first + LANES - 1] <= probe->y[0] + cursor->reach && (first += LANES) < cursor->end) {
        empty_queue(search, queued);
        if (cursor->set == search->awake && search->index == probe->index && is_full(search))
            return 0;
        queued = sight(search, 0, probe, cursor, first);
    }
    return queued;
}

// Moves a cursor past the bodies that are too high for this one, and so for all that follow it.
LANE_FUNCTION uint32_t slide(const probe *probe, cursor *cursor)
{
    const i32x8 top = probe->y - cursor->reach;
    uint32_t next = cursor->next, passed;
    do {
        passed = (uint32_t)lowest_bit(~(uint64_t)lane_bits(less_i(load8_i(cursor->y + next), top)));
        next = min_u(next + passed, cursor->end);
    } while (passed == LANES && next < cursor->end);
    return cursor->next = next;
}

static void open_cursors(const search *search, uint32_t column)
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

static void search_column(search *search, uint32_t column, uint32_t band_index)
{
    const stepper *stepper = search->stepper;
    const body_set *awake = search->awake;
    const terrain *terrain = stepper->bodies->terrain;
    open_cursors(search, column);
    cursor *const cursors = search->band->cursors.at, *const cursors_end =
                                                          cursors + search->band->cursors.count;
    const level *level = &awake->levels[awake->columns.at[column].key >> COLUMN_BITS];
    cursor own = cursor_in(awake, column, level->width, 1 + CONTACT_MARGIN_PER_RADIUS);
    own.band = band_index;

    const int32_t half_size = (int32_t)(level->largest + CONTACT_MARGIN) + 1;
    const int32_t left = column_left(awake, awake->columns.at[column]);
    float *clearances = stepper->clearances.at;
    empty_box_cache empty_box = {0};
    int32_t clear_until = INT32_MIN; // in grid units: a body above this is far from the terrain
    uint32_t queued = 0;
    for (uint32_t i = own.next; i < own.end; i++) {
        const probe probe = {splat_i(own.x[i]), splat_i(own.y[i]), splat(own.radius[i]), i};
        clearances[i] = own.radius[i] + CONTACT_MARGIN;
        if (own.y[i] >= clear_until) {
            const int32_t y = own.y[i] >> GRID_SHIFT;
            const box across = box_grow((box){left, y - GRID_Y_SLACK, left + level->width, y + 1}, half_size);
            if (terrain_box_is_empty(&empty_box, terrain, across))
                clear_until = (empty_box.known.y1 - half_size) * (1 << GRID_SHIFT);
            else
                search->queue[queued++] = (sighting){.index = i};
        }
        queued = scan(search, queued, &probe, &own, i + 1);
        for (cursor *cursor = cursors; cursor < cursors_end; cursor++)
            queued = scan(search, queued, &probe, cursor, slide(&probe, cursor));
    }
    empty_queue(search, queued);
}

void KERNEL(sl_find_contacts)(void *context, uint32_t block)
{
    const stepper *stepper = context;
    band *band = &stepper->bands.at[block];
    band->contacts.count = band->woken.count = 0;
    band->touches = (span){block, block + 1};
    if (!ARRAY_RESERVE(stepper->bodies->heap, band->cursors, 1))
        return;
    search search = {.stepper = stepper, .awake = awake_set(stepper), .band = band, .index = UINT32_MAX};
    for (uint32_t i = band->columns.first; i < band->columns.end; i++)
        search_column(&search, stepper->column_order.at[i], block);
    (void)ARRAY_RESERVE(stepper->bodies->heap, band->members, 2 * band->contacts.count);
}
