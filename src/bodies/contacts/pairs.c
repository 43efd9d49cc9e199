// The kernel that finds contacts between bodies.
//
// A band takes its columns one at a time. A column has a cursor in every other column that its bodies could
// touch. As the search goes down the column, the cursors slide down with it, and each body is tested against
// eight candidates at once. A pair of awake bodies is found by the one in the level of smaller radii, or else
// by the one that comes first.
//
// Each body is widened by its motion in this step. A pair that touches, or meets gently, becomes a contact.
// One that bounces or meets from afar becomes an approach, which impacts/forecast.c looks at after the
// solver. A pair that includes a shape is only listed, for shapes/collide.c.
#include "bodies/contacts/pairs.h"

#include "base/random.h"
#include "bodies/contacts/cache.h"
#include "bodies/contacts/terrain.h"
#include "bodies/contacts/touch.h"
#include "terrain/empty_box.h"

enum {
    // A body finds at most this many contacts, so that a thousand bodies at one point cost no more than a
    // crowd.
    MAX_CONTACTS = 48,
    // Once it is tangled with this many awake bodies, it seeks no more of those. A few are enough to spread a
    // heap, and more would leave the solver's batches nearly empty.
    MAX_TANGLES = 2,
    QUEUE_LENGTH = 256 // candidate groups; the queue stays in the first-level cache
};

// In px. Centres closer than this give no reliable normal.
static const float COINCIDENT_DISTANCE = 1e-4F;

// In px a step. Two bodies that are apart, and part faster than this, need no contact. If the solver turns
// one of them back, it searches its new path.
static const float PARTING_MOVE = CONTACT_MARGIN / 2;

// Sleeping bodies are sought this many times as far away, so that they are awake by the time they are
// touched.
static const float WAKE_REACH_FACTOR = 2;

// Candidate pairs: the awake body `index`, and up to eight bodies from `first` on. `lanes` has a bit for each
// of those that is within reach.
typedef struct candidate_group {
    const cursor *cursor; // null for the terrain
    uint32_t index;
    uint32_t first, lanes;
} candidate_group;

// Candidate pairs are queued and turned into contacts later. That keeps unpredictable branches out of the
// scan, and lets the loads of many contacts overlap.
typedef struct pair_search {
    const stepper *stepper;
    const body_set *awake;
    band *band;
    uint32_t index, first_contact; // the last body to get contacts, and where they start
    uint32_t first_approach;       // where its approaches start
    uint32_t tangles;              // how many of its contacts with awake bodies overlap deeply
    candidate_group queue[QUEUE_LENGTH];
} pair_search;

// The body that is being tested.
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

// Two bodies at the same point get a pseudorandom normal, so that a heap of them spreads along both axes.
static vec arbitrary_normal(const body *a, const body *b)
{
    return vec_from_angle(PI * random_signed(hash_join(a->slot, b->slot)));
}

static bool is_full(const pair_search *search)
{
    const band *band = search->band;
    return search->tangles >= MAX_TANGLES ||
           band->contacts.count - search->first_contact + band->approaches.count - search->first_approach >=
               MAX_CONTACTS;
}

// Returns a pair's impulses from the last step. Either body may have found the contact then.
static cached_contact cached_impulses(const pair_search *search, const body *a, const body *b,
                                      bool b_is_awake)
{
    const uint32_t guess = search->band->contacts.count - search->first_contact;
    const cached_contact *found = find_cached_contact(search->awake, a, b->slot, guess);
    if (found)
        return *found;
    found = b_is_awake ? find_cached_contact(search->awake, b, a->slot, 0) : NULL;
    return found ? (cached_contact){b->slot, found->normal, found->tangent, -found->rolling}
                 : (cached_contact){.partner = b->slot};
}

// The plane that a contact keeps two bodies from crossing.
typedef struct contact_plane {
    vec normal;
    float separation;
} contact_plane;

// Decides what becomes of a pair that may close its gap in this step. Returns true if it needs a contact, and
// turns the plane to where they first touch. If they miss, it turns the plane to where they pass, so that it
// is not in their way. `move` is the displacement of `b` as `a` sees it.
static bool plan_meeting(const pair_search *search, const body *a, const body *b, vec move, float closing,
                         bool solvable, contact_plane *plane)
{
    const stepper *stepper = search->stepper;
    const surface *surfaces = stepper->bodies->surfaces.at;
    const vec offset = position_sub(b->at, a->at);
    const float radii = a->radius + b->radius, lookahead = 1 + 1 / (float)stepper->rules.substeps;
    const float time =
        min_f(time_of_touch(offset, move, radii), time_of_closest_approach(offset, move, lookahead));
    const vec nearest = vec_add_scaled(offset, move, time);
    if (vec_dot(nearest, nearest) > square(radii + CONTACT_MARGIN + stepper->free_fall))
        return false;

    const bool bounces = max_f(surfaces[a->slot].restitution, surfaces[b->slot].restitution) > 0 &&
                         closing > stepper->bounce_threshold * stepper->rules.seconds &&
                         plane->separation > -DEEP_OVERLAP * radii;
    if (!solvable || bounces || plane->separation > max_f(min_f(a->radius, b->radius), CONTACT_MARGIN)) {
        // Those with sleeping and static bodies are all kept, since their order must not matter.
        if (!is_full(search) || bodies_set_of(stepper->bodies, b->slot) != SET_AWAKE)
            search->band->out_of_memory |=
                !ARRAY_PUSH(stepper->bodies->heap, search->band->approaches, (approaching_pair){{a, b}});
        return false;
    }
    if (plane->separation > 0) {
        plane->normal = vec_unit_or(nearest, plane->normal);
        // The bodies begin on their own sides of the plane, whatever the rounding.
        plane->separation = max_f(vec_dot(offset, plane->normal) - radii, 0);
    }
    return true;
}

// Moves a body's newest contact, which is with a static body, to its place in the order of their slots. The
// order of the static set depends on its history, so it must decide neither their order nor which are kept.
static void order_static_contact(const pair_search *search)
{
    band *band = search->band;
    const contact *first = &band->contacts.at[search->first_contact];
    for (contact *own = &band->contacts.at[band->contacts.count - 1]; own > first; own--) {
        const uint32_t before = own[-1].impulses.partner;
        if (own[-1].b != band->ground || before & TERRAIN_PARTNER || before < own->impulses.partner)
            break;
        SWAP(own[-1], own[0]);
    }
    band->contacts.count = min_u(band->contacts.count, search->first_contact + MAX_CONTACTS);
}

// Returns true if two centres are further apart than `reach` plus the part of `move` that brings them
// together. It needs no square root, so the branch on it is decided early.
LANE_FUNCTION bool stays_apart(vec offset, vec move, float reach)
{
    const float squared = vec_dot(offset, offset), left = max_f(squared + min_f(vec_dot(move, offset), 0), 0);
    return square(left) > square(reach) * squared;
}

// The narrow phase. It adds a contact for a candidate pair that touches or is about to, or lists the other
// body to be woken.
LANE_FUNCTION void collide_pair(pair_search *search, const cursor *cursor, uint32_t other)
{
    const stepper *stepper = search->stepper;
    band *band = search->band;
    const bool awake = cursor->set == search->awake;
    const body *a = &search->awake->bodies.at[search->index], *b = &cursor->set->bodies.at[other];
    if ((a->flags | b->flags) & BODY_SHAPE) {
        band->out_of_memory |= !ARRAY_PUSH(stepper->bodies->heap, band->shapes.pairs,
                                           (shape_pair){b, search->index, cursor->band});
        return;
    }
    const vec offset = position_sub(b->at, a->at);
    const vec move = vec_scale(vec_sub(b->velocity, a->velocity), stepper->rules.seconds);
    const float radii = a->radius + b->radius;
    // Most candidates that are merely near end here.
    if (awake && stays_apart(offset, move, radii + CONTACT_MARGIN))
        return;
    const float distance = vec_length(offset), separation = distance - radii;
    const vec normal =
        distance > COINCIDENT_DISTANCE ? vec_scale(offset, 1 / distance) : arbitrary_normal(a, b);
    const float closing = max_f(-vec_dot(move, normal), 0);
    if (awake && separation > 0 && vec_dot(move, normal) > PARTING_MOVE)
        return;
    const surface *surface_a = &stepper->bodies->surfaces.at[a->slot],
                  *surface_b = &stepper->bodies->surfaces.at[b->slot];
    if (!(a->category & surface_b->mask) || !(b->category & surface_a->mask) ||
        (a->flags | b->flags) & (BODY_REMOVED | BODY_SENSOR) || a->inverse_mass + b->inverse_mass == 0 ||
        bodies_joint_forbids_contact(stepper->bodies, a->slot, b->slot))
        return;

    const bool asleep = !awake && cursor->set == &stepper->bodies->sets[SET_ASLEEP];
    if (asleep && separation < CONTACT_MARGIN + WAKE_REACH_FACTOR * closing)
        (void)ARRAY_PUSH(stepper->bodies->heap, band->to_wake, b->slot);
    if (!awake && separation >= CONTACT_MARGIN + closing + stepper->free_fall)
        return;
    contact_plane plane = {normal, separation};
    const bool resting = !asleep && closing <= stepper->bounce_threshold * stepper->rules.seconds &&
                         (separation <= 0 || closing < separation / 2);
    if (!resting && !plan_meeting(search, a, b, move, closing, !asleep, &plane))
        return;
    if (awake && is_full(search))
        return;

    const float resistance = max_f(surface_a->rolling_resistance, surface_b->rolling_resistance);
    const cached_contact impulses = separation > -DEEP_OVERLAP * radii ? cached_impulses(search, a, b, awake)
                                                                       : (cached_contact){.partner = b->slot};
    band->contacts.at[band->contacts.count++] = (contact){
        .a = search->index,
        .b = awake ? other : band->ground,
        .normal = plane.normal,
        .separation = plane.separation,
        .friction = surface_a->friction_root * surface_b->friction_root,
        .restitution = max_f(surface_a->restitution, surface_b->restitution),
        .rolling_limit = resistance * min_f(a->radius, b->radius),
        .impulses = impulses,
    };
    search->tangles += awake && separation <= -DEEP_OVERLAP * radii;
    if (awake)
        band->touches =
            (span){min_u(band->touches.first, cursor->band), max_u(band->touches.end, cursor->band + 1)};
    else
        order_static_contact(search);
}

// Fetches the surfaces of each group's own body and first candidate. In a loop this short, the cache misses
// for the bodies and for their surfaces all overlap.
LANE_FUNCTION void prefetch_queued(const pair_search *search, uint32_t queued)
{
    const surface *surfaces = search->stepper->bodies->surfaces.at;
    const body *bodies = search->awake->bodies.at;
    for (const candidate_group *group = search->queue; group < search->queue + queued; group++) {
        __builtin_prefetch(&surfaces[bodies[group->index].slot]);
        if (group->cursor)
            __builtin_prefetch(
                &surfaces[group->cursor->set->bodies.at[group->first + (uint32_t)lowest_bit(group->lanes)]
                              .slot]);
    }
}

static void collide_queued(pair_search *search, uint32_t queued)
{
    band *band = search->band;
    if (!ARRAY_RESERVE(search->stepper->bodies->heap, band->contacts, band->contacts.count + queued * LANES))
        return;
    prefetch_queued(search, queued);
    for (uint32_t i = 0; i < queued; i++) {
        const candidate_group group = search->queue[i];
        if (group.index != search->index) {
            search->first_contact = band->contacts.count;
            search->first_approach = band->approaches.count;
            search->tangles = 0;
        }
        search->index = group.index;
        if (!group.cursor)
            sl_find_terrain_contacts(search->stepper, band, group.index);
        EACH_BIT (lane, group.lanes)
            collide_pair(search, group.cursor, group.first + (uint32_t)lane);
    }
}

// Queues the eight bodies from `first` on if any of them is within reach. Returns the new length of the
// queue.
LANE_FUNCTION uint32_t queue_candidates(pair_search *search, uint32_t queued, const tested_body *tested,
                                        const cursor *cursor, uint32_t first)
{
    const f32x8 dx = to_float(load8_i(cursor->x + first) - tested->x);
    const f32x8 dy = to_float(load8_i(cursor->y + first) - tested->y);
    const f32x8 reach =
        (load8(cursor->extents + first) + tested->extent) * cursor->per_radius + CONTACT_MARGIN / GRID_UNIT;
    const uint32_t lanes =
        lane_bits(less(dx * dx + dy * dy, reach * reach)) & ((1U << min_u(cursor->end - first, LANES)) - 1);
    search->queue[queued] = (candidate_group){cursor, tested->index, first, lanes};
    queued += lanes != 0;
    if (queued < QUEUE_LENGTH - 1)
        return queued;
    collide_queued(search, queued);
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
        collide_queued(search, queued);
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

static void search_column(pair_search *search, uint32_t column, uint32_t band_index)
{
    const stepper *stepper = search->stepper;
    const body_set *awake = search->awake;
    const terrain *terrain = stepper->bodies->terrain;
    open_cursors(search, column);
    cursor *const cursors = search->band->cursors.at;
    cursor *const cursors_end = cursors + search->band->cursors.count;
    const level *level = &awake->levels[awake->columns.at[column].key >> COLUMN_BITS];
    cursor own =
        cursor_in(search, awake, column, (int32_t)contact_reach(2 * stepper->column_extents.at[column]) + 1,
                  1 + CONTACT_MARGIN_PER_RADIUS);
    own.band = band_index;

    // A body that is this far from the terrain cannot reach it without becoming fast.
    const float open_clearance = max_f((float)level->width / 2, level->largest + CONTACT_MARGIN);
    const int32_t half_size = (int32_t)open_clearance + 1;
    const int32_t left = column_left(awake, awake->columns.at[column]);
    float *clearances = stepper->clearances.at;
    const bool any_resisted = stepper->bodies->resistances.count > 0;
    empty_box_cache empty_box = {0};
    int32_t clear_until = INT32_MIN; // in grid units: a body above this is far from the terrain
    uint32_t queued = 0;
    for (uint32_t i = own.next; i < own.end; i++) {
        const tested_body tested = {splat_i(own.x[i]), splat_i(own.y[i]), splat(own.extents[i]), i};
        clearances[i] = open_clearance;
        if (any_resisted && awake->bodies.at[i].flags & BODY_RESISTED) {
            search->queue[queued++] = (candidate_group){.index = i};
        } else if (own.y[i] >= clear_until) {
            const int32_t y = own.y[i] >> GRID_SHIFT;
            const box across = box_grow((box){left, y - GRID_Y_SLACK, left + level->width, y + 1}, half_size);
            if (terrain_box_is_empty(&empty_box, terrain, across))
                clear_until = (empty_box.known.y1 - half_size) * (1 << GRID_SHIFT);
            else
                search->queue[queued++] = (candidate_group){.index = i};
        }
        queued = scan_column(search, queued, &tested, &own, i + 1);
        for (cursor *cursor = cursors; cursor < cursors_end; cursor++)
            queued = scan_column(search, queued, &tested, cursor, advance_cursor(&tested, cursor));
    }
    collide_queued(search, queued);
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
    pair_search search = {.stepper = stepper, .awake = awake_set(stepper), .band = band, .index = UINT32_MAX};
    for (uint32_t i = band->columns.first; i < band->columns.end; i++)
        search_column(&search, stepper->column_order.at[i], block);
    (void)ARRAY_RESERVE(stepper->bodies->heap, band->members, 2 * band->contacts.count);
}
