// Finding contacts: a kernel.
//
// A band takes its columns one at a time. Each has a cursor in every column that it could touch, and as it
// goes down its own bodies the cursors slide down with it, so each body is tested against eight candidates at
// once. A pair of awake bodies is found by the one in the smaller level, or else by the one that comes first.
#include "base/random.h"
#include "bodies/stepper.h"
#include "terrain/collide.h"

enum {
    // A body finds at most this many contacts, so that a thousand bodies at one point cost no more than a
    // crowd.
    MOST_CONTACTS = 48
};

// Pairs this deep, as a share of their radii, are not warm started: the old impulse would throw them apart.
static const float DEEP_OVERLAP = 0.5F;

typedef struct search {
    const stepper *stepper;
    const body_set *awake;
    band *band;
    // The body in hand.
    uint32_t index, first_contact;
    int32_t y;
    i32x8 lanes_x, lanes_y;
    f32x8 lanes_radius;
} search;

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
        const cursor cursor = {set, sl_set_seek(set, column, awake->y.at[own.first] - (reach << GRID_SHIFT)),
                               set->columns.at[column + 1].first, (reach + GRID_Y_SLACK) << GRID_SHIFT,
                               set == awake ? search->stepper->column_band.at[column] : 0};
        (void)ARRAY_PUSH(search->stepper->bodies->heap, search->band->cursors, cursor);
    }
}

// Bodies at one point part in a direction of their own, so that a heap of them spreads in both axes.
static vec arbitrary_normal(const body *a, const body *b)
{
    return vec_from_angle(PI * random_signed(hash_join(a->slot, b->slot)));
}

static impulse_memory warm_start(const search *search, const body *a, const body *b, bool b_is_awake)
{
    const uint32_t guess = search->band->contacts.count - search->first_contact;
    const impulse_memory *found = recall(search->awake, a, b->slot, guess);
    if (found)
        return *found;
    found = b_is_awake ? recall(search->awake, b, a->slot, 0) : NULL;
    return found ? (impulse_memory){b->slot, found->normal, found->tangent, -found->rolling}
                 : (impulse_memory){.partner = b->slot};
}

LANE_FUNCTION void meet(const search *search, const cursor *cursor, uint32_t other)
{
    const stepper *stepper = search->stepper;
    band *band = search->band;
    const bool awake = cursor->set == search->awake;
    const body *a = &search->awake->bodies.at[search->index], *b = &cursor->set->bodies.at[other];
    const surface *surface_a = &stepper->bodies->surfaces.at[a->slot],
                  *surface_b = &stepper->bodies->surfaces.at[b->slot];
    if (!(a->category & surface_b->mask) || !(b->category & surface_a->mask) || b->flags & BODY_GONE)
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
    if (separation >= CONTACT_MARGIN + closing || a->inverse_mass + b->inverse_mass == 0 ||
        band->contacts.count - search->first_contact == MOST_CONTACTS)
        return;

    const float resistance = max_f(surface_a->rolling_resistance, surface_b->rolling_resistance);
    const impulse_memory impulses = separation > -DEEP_OVERLAP * radii ? warm_start(search, a, b, awake)
                                                                       : (impulse_memory){.partner = b->slot};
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

// A bit for each of the eight bodies from `first` that is within reach of the body in hand.
LANE_FUNCTION uint32_t within_reach(const search *search, const cursor *cursor, uint32_t first,
                                    float per_radius)
{
    const body_set *set = cursor->set;
    const f32x8 dx = to_float(load8_i(set->x.at + first) - search->lanes_x);
    const f32x8 dy = to_float(load8_i(set->y.at + first) - search->lanes_y);
    const f32x8 reach = (load8(set->radius.at + first) + search->lanes_radius) * (per_radius / GRID_UNIT) +
                        CONTACT_MARGIN / GRID_UNIT;
    const uint32_t left = cursor->end - first;
    return lane_bits(less(dx * dx + dy * dy, reach * reach)) & (left < LANES ? (1U << left) - 1 : 0xff);
}

LANE_FUNCTION void scan(const search *search, const cursor *cursor, float per_radius)
{
    for (uint32_t first = cursor->next;; first += LANES) {
        EACH_BIT (lane, within_reach(search, cursor, first, per_radius))
            meet(search, cursor, first + (uint32_t)lane);
        if (cursor->set->y.at[first + LANES - 1] > search->y + cursor->reach ||
            first + LANES >= cursor->end ||
            (cursor->set == search->awake &&
             search->band->contacts.count - search->first_contact == MOST_CONTACTS))
            return;
    }
}

// Moves a cursor past the bodies that are too high for this one, and so for all that follow it.
LANE_FUNCTION void slide(const search *search, cursor *cursor)
{
    const i32x8 top = search->lanes_y - cursor->reach;
    for (uint32_t passed = LANES; passed == LANES && cursor->next < cursor->end;) {
        passed = (uint32_t)lowest_bit(~lane_bits(less_i(load8_i(cursor->set->y.at + cursor->next), top)));
        cursor->next = min_u(cursor->next + passed, cursor->end);
    }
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
    const body_set *awake = search->awake, *asleep = &stepper->bodies->sets[SET_ASLEEP];
    band *band = search->band;
    open_cursors(search, column);
    const level *level = &awake->levels[awake->columns.at[column].key >> COLUMN_BITS];
    const int32_t half_size = (int32_t)(level->largest + CONTACT_MARGIN) + 1;
    cursor own = {awake, 0, awake->columns.at[column + 1].first, (level->width + GRID_Y_SLACK) << GRID_SHIFT,
                  band_index};
    clearing clearing = {0};

    for (uint32_t i = awake->columns.at[column].first; i < own.end; i++) {
        if (!ARRAY_RESERVE(stepper->bodies->heap, band->contacts, band->contacts.count + MOST_CONTACTS))
            return;
        search->index = i;
        search->first_contact = band->contacts.count;
        search->y = awake->y.at[i];
        search->lanes_x = splat_i(awake->x.at[i]);
        search->lanes_y = splat_i(search->y);
        search->lanes_radius = splat(awake->radius.at[i]);

        stepper->clearances.at[i] = awake->radius.at[i] + CONTACT_MARGIN;
        const cell pixel = {awake->x.at[i] >> GRID_SHIFT, search->y >> GRID_SHIFT};
        if (!clearing_holds(&clearing, stepper->bodies->terrain, box_grow(cell_box(pixel), half_size)))
            sl_find_terrain_contacts(stepper, band, i);

        own.next = i + 1;
        scan(search, &own, 1 + CONTACT_MARGIN_PER_RADIUS);
        for (cursor *cursor = band->cursors.at, *end = cursor + band->cursors.count; cursor < end; cursor++) {
            slide(search, cursor);
            scan(search, cursor, cursor->set == asleep ? 2 : 1 + CONTACT_MARGIN_PER_RADIUS);
        }
    }
}

void KERNEL(sl_find_contacts)(void *context, uint32_t block)
{
    const stepper *stepper = context;
    band *band = &stepper->bands.at[block];
    band->contacts.count = band->woken.count = 0;
    band->touches = (span){block, block + 1};
    if (!ARRAY_RESERVE(stepper->bodies->heap, band->cursors, 1))
        return;
    search search = {.stepper = stepper, .awake = awake_set(stepper), .band = band};
    for (uint32_t i = band->columns.first; i < band->columns.end; i++)
        search_column(&search, stepper->column_order.at[i], block);
    (void)ARRAY_RESERVE(stepper->bodies->heap, band->members, 2 * band->contacts.count);
}
