// The kernel that decides what becomes of each candidate pair.
//
// A pair that touches, or meets gently, becomes a contact. One that bounces or meets from afar becomes an
// approach, which impacts/forecast.c looks at after the solver. A pair that includes a shape is only listed,
// for shapes/collide.c. Pairs are first measured eight at a time, which rules out those that are merely near.
#include "bodies/contacts/narrow_phase.h"

#include "base/random.h"
#include "bodies/contacts/cache.h"
#include "bodies/contacts/terrain.h"
#include "bodies/contacts/touch.h"
#include "bodies/store/body_lanes.h"

enum {
    CHUNK_PAIRS = 64 // as many as a mask has bits
};

// In px. Centres closer than this give no reliable normal.
static const float COINCIDENT_DISTANCE = 1e-4F;

// In px a step. Two bodies that are apart, and part faster than this, need no contact. If the solver turns
// one of them back, it searches its new path.
static const float PARTING_MOVE = CONTACT_MARGIN / 2;

// What is known of a pair before it is looked at alone. It is two vectors of four floats.
typedef struct pair_measures {
    alignas(f32x4) vec normal; // from a to b, or zero if their centres coincide
    float separation, friction;
    float restitution, rolling_limit;
    float closing; // px in this step, and not negative
    float radii;
} pair_measures;

// Pairs that are measured together. A body and the terrain are listed as that body twice.
// The masks have a bit for each pair.
typedef struct pair_chunk {
    const void *a[CHUNK_PAIRS + LANES], *b[CHUNK_PAIRS + LANES]; // the bodies
    const cursor *cursors[CHUNK_PAIRS + LANES];
    pair_measures measures[CHUNK_PAIRS];
    uint32_t count;
    uint64_t terrain;
    uint64_t unmoving; // the second is the terrain, or is asleep or static
    uint64_t kept;     // it needs a closer look
    uint64_t resting;  // it is overlapping or hardly closing, and so needs no look ahead
    uint64_t plain;    // it is kept and resting, and is two awake circles that are not tangled
} pair_chunk;

// Two bodies at the same point get a pseudorandom normal, so that a heap of them spreads along both axes.
static vec arbitrary_normal(const body *a, const body *b)
{
    return vec_from_angle(PI * random_signed(hash_join(a->slot, b->slot)));
}

// Returns a pair's impulses from the last step, if the second body found the contact then.
static cached_contact reversed_impulses(const body_set *awake, const body *a, const body *b)
{
    const cached_contact *found = find_cached_contact(awake, b, a->slot, 0);
    return found ? (cached_contact){b->slot, found->normal, found->tangent, -found->rolling}
                 : (cached_contact){.partner = b->slot};
}

// Decides what becomes of a pair that may close its gap in this step. Returns true if it needs a contact, and
// turns the plane to where they first touch. If they miss, it turns the plane to where they pass, so that it
// is not in their way.
static bool plan_meeting(const pair_search *search, const body *a, const body *b, bool solvable,
                         pair_measures *pair)
{
    const stepper *stepper = search->stepper;
    const vec offset = position_sub(b->at, a->at);
    const vec move = vec_scale(vec_sub(b->velocity, a->velocity), stepper->rules.seconds);
    const float radii = pair->radii, lookahead = 1 + 1 / (float)stepper->rules.substeps;
    const float time =
        min_f(time_of_touch(offset, move, radii), time_of_closest_approach(offset, move, lookahead));
    const vec nearest = vec_add_scaled(offset, move, time);
    if (vec_dot(nearest, nearest) > square(radii + CONTACT_MARGIN + stepper->free_fall))
        return false;

    const bool bounces = pair->restitution > 0 &&
                         pair->closing > stepper->bounce_threshold * stepper->rules.seconds &&
                         pair->separation > -DEEP_OVERLAP * radii;
    if (!solvable || bounces || pair->separation > max_f(min_f(a->radius, b->radius), CONTACT_MARGIN)) {
        // Those with sleeping and static bodies are all kept, since their order must not matter.
        if (!is_full(search) || bodies_set_of(stepper->bodies, b->slot) != SET_AWAKE)
            search->band->out_of_memory |=
                !ARRAY_PUSH(stepper->bodies->heap, search->band->approaches, (approaching_pair){{a, b}});
        return false;
    }
    if (pair->separation > 0) {
        pair->normal = vec_unit_or(nearest, pair->normal);
        // The bodies begin on their own sides of the plane, whatever the rounding.
        pair->separation = max_f(vec_dot(offset, pair->normal) - radii, 0);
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

// Appends a contact. It is written in place, since copying one that had just been built would stall the
// processor.
LANE_FUNCTION void append_contact(const pair_search *search, uint32_t other, const pair_measures *pair,
                                  const cached_contact *impulses)
{
    contact *contact = &search->band->contacts.at[search->band->contacts.count++];
    contact->a = search->index;
    contact->b = other;
    contact->normal = pair->normal;
    contact->separation = pair->separation;
    contact->friction = pair->friction;
    contact->restitution = pair->restitution;
    contact->rolling_limit = pair->rolling_limit;
    contact->max_impulse = 0;
    contact->impulses = *impulses;
    contact->lane = 0;
}

// Adds a contact between two awake bodies, unless the first has all that it may have.
LANE_FUNCTION void add_awake_contact(pair_search *search, const pair_chunk *chunk, int32_t i, bool tangled)
{
    band *band = search->band;
    const body_set *awake = search->awake;
    const body *a = chunk->a[i], *b = chunk->b[i];
    if (is_full(search))
        return;
    const uint32_t count = band->contacts.count, other_band = chunk->cursors[i]->band;
    const cached_contact *found = find_cached_contact(awake, a, b->slot, count - search->first_contact);
    cached_contact fresh;
    if (tangled || !found) {
        fresh = tangled ? (cached_contact){.partner = b->slot} : reversed_impulses(awake, a, b);
        found = &fresh;
    }
    append_contact(search, (uint32_t)(b - awake->bodies.at), &chunk->measures[i], found);
    band->touches = (span){min_u(band->touches.first, other_band), max_u(band->touches.end, other_band + 1)};
    search->tangles += tangled;
}

static void add_static_contact(const pair_search *search, const pair_chunk *chunk, int32_t i, bool tangled)
{
    band *band = search->band;
    const uint32_t slot = ((const body *)chunk->b[i])->slot;
    const cached_contact *found =
        find_cached_contact(search->awake, chunk->a[i], slot, band->contacts.count - search->first_contact);
    append_contact(search, band->ground, &chunk->measures[i],
                   found && !tangled ? found : &(cached_contact){.partner = slot});
    order_static_contact(search);
}

// Adds a contact for any pair of bodies that touches or is about to, or lists the other body to be woken.
static void collide_pair(pair_search *search, pair_chunk *chunk, int32_t i)
{
    const stepper *stepper = search->stepper;
    band *band = search->band;
    const cursor *cursor = chunk->cursors[i];
    const body *a = chunk->a[i], *b = chunk->b[i];
    if ((a->flags | b->flags) & BODY_SHAPE) {
        band->out_of_memory |= !ARRAY_PUSH(stepper->bodies->heap, band->shapes.pairs,
                                           (shape_pair){b, search->index, cursor->band});
        return;
    }
    if (bodies_joint_forbids_contact(stepper->bodies, a->slot, b->slot))
        return;

    pair_measures *pair = &chunk->measures[i];
    const bool awake = cursor->set == search->awake,
               asleep = cursor->set == &stepper->bodies->sets[SET_ASLEEP];
    const bool tangled = pair->separation <= -DEEP_OVERLAP * pair->radii;
    if (asleep && pair->separation < CONTACT_MARGIN + WAKE_REACH_FACTOR * pair->closing)
        (void)ARRAY_PUSH(stepper->bodies->heap, band->to_wake, b->slot);
    if (!awake && pair->separation >= CONTACT_MARGIN + pair->closing + stepper->free_fall)
        return;
    if (vec_dot(pair->normal, pair->normal) == 0)
        pair->normal = arbitrary_normal(a, b);
    if ((asleep || !(chunk->resting >> i & 1)) && !plan_meeting(search, a, b, !asleep, pair))
        return;
    if (awake)
        add_awake_contact(search, chunk, i, tangled);
    else
        add_static_contact(search, chunk, i, tangled);
}

typedef struct surface_lanes {
    f32x8 friction_root, restitution, rolling_resistance;
    i32x8 mask;
} surface_lanes;

// Gathers the surfaces of those among eight bodies that are `wanted`. The others would only miss the cache.
LANE_FUNCTION surface_lanes surfaces_of(const bodies *bodies, i32x8 slots, i32x8 wanted)
{
    uint32_t indices[LANES];
    store8_i(indices, slots & wanted);
    const quad fields = gather_quad((const f32x4 *)bodies->surfaces.at, indices);
    return (surface_lanes){fields.x, fields.y, fields.z, (i32x8)fields.w};
}

// Measures the eight pairs of a chunk from `first` on.
LANE_FUNCTION void measure_pairs(const stepper *stepper, pair_chunk *chunk, uint32_t first)
{
    const body_lanes a = gather_body_lanes(&chunk->a[first]), b = gather_body_lanes(&chunk->b[first]);
    const vec8 offset = offsets_between(&a, &b);
    const f32x8 distance = sqrt8(offset.x * offset.x + offset.y * offset.y), radii = a.radius + b.radius,
                separation = distance - radii;
    const f32x8 inverse =
        only(less(splat(COINCIDENT_DISTANCE), distance), 1 / max8(distance, splat(COINCIDENT_DISTANCE)));
    const vec8 normal = {offset.x * inverse, offset.y * inverse};
    const f32x8 parting =
                    ((b.velocity.x - a.velocity.x) * normal.x + (b.velocity.y - a.velocity.y) * normal.y) *
                    stepper->rules.seconds,
                closing = max8(-parting, splat(0));
    const i32x8 apart = less(splat(0), separation), moving = ~lane_mask((uint32_t)(chunk->unmoving >> first));
    const i32x8 near = ~moving | ~(less(closing + CONTACT_MARGIN, separation) |
                                   (apart & less(splat(PARTING_MOVE), parting)));

    const surface_lanes own = surfaces_of(stepper->bodies, a.slot, near),
                        other = surfaces_of(stepper->bodies, b.slot, near);
    const i32x8 collides = near & ~is_zero_i(a.category & other.mask) & ~is_zero_i(b.category & own.mask) &
                           is_zero_i((a.flags | b.flags) & (BODY_REMOVED | BODY_SENSOR)) &
                           less(splat(0), a.inverse_mass + b.inverse_mass);
    const i32x8 circles = is_zero_i((a.flags | b.flags) & BODY_SHAPE);
    const i32x8 resting = ~less(splat(stepper->bounce_threshold * stepper->rules.seconds), closing) &
                          (~apart | less(closing, separation / 2));
    chunk->kept |= (uint64_t)lane_bits(collides | ~circles) << first;
    chunk->resting |= (uint64_t)lane_bits(resting) << first;
    chunk->plain |=
        (uint64_t)lane_bits(collides & circles & resting & moving & less(radii * -DEEP_OVERLAP, separation))
        << first;

    static const uint32_t EVERY_SECOND[LANES] = {0, 2, 4, 6, 8, 10, 12, 14};
    f32x4 *measures = (f32x4 *)&chunk->measures[first];
    scatter_quad(measures, EVERY_SECOND,
                 (quad){normal.x, normal.y, separation, own.friction_root * other.friction_root});
    scatter_quad(measures + 1, EVERY_SECOND,
                 (quad){max8(own.restitution, other.restitution),
                        max8(own.rolling_resistance, other.rolling_resistance) * min8(a.radius, b.radius),
                        closing, radii});
}

// Lists a group's pairs from `count` on, and returns the new count.
LANE_FUNCTION uint32_t list_group(const body_set *awake, pair_chunk *chunk, uint32_t count,
                                  const candidate_group *group)
{
    const cursor *cursor = group->cursor;
    const body *own = &awake->bodies.at[group->index];
    if (!cursor) {
        chunk->a[count] = chunk->b[count] = own;
        chunk->terrain |= bit((int32_t)count);
        chunk->unmoving |= bit((int32_t)count);
        return count + 1;
    }
    const body *others = &cursor->set->bodies.at[group->first];
    const uint32_t first = count;
    EACH_BIT (lane, group->lanes) {
        chunk->a[count] = own;
        chunk->b[count] = others + lane;
        chunk->cursors[count++] = cursor;
    }
    if (cursor->set != awake)
        chunk->unmoving |= bit_span((int32_t)first, (int32_t)count);
    return count;
}

LANE_FUNCTION void collide_chunk(pair_search *search, pair_chunk *chunk)
{
    const stepper *stepper = search->stepper;
    band *band = search->band;
    const body *bodies = search->awake->bodies.at;
    for (uint32_t lane = 0; lane < LANES; lane++)
        chunk->a[chunk->count + lane] = chunk->b[chunk->count + lane] = bodies;
    // In a loop this short, the cache misses for the bodies and for their surfaces all overlap.
    const surface *surfaces = stepper->bodies->surfaces.at;
    for (uint32_t i = 0; i < chunk->count; i++) {
        __builtin_prefetch(&surfaces[((const body *)chunk->a[i])->slot]);
        __builtin_prefetch(&surfaces[((const body *)chunk->b[i])->slot]);
    }
    for (uint32_t first = 0; first < chunk->count; first += LANES)
        measure_pairs(stepper, chunk, first);
    const uint64_t plain = stepper->bodies->components.joints.count == 0 ? chunk->plain : 0;
    EACH_BIT (i, (chunk->kept | chunk->terrain) & bit_span(0, (int32_t)chunk->count)) {
        const uint32_t index = (uint32_t)((const body *)chunk->a[i] - bodies);
        if (index != search->index) {
            search->index = index;
            search->first_contact = band->contacts.count;
            search->first_approach = band->approaches.count;
            search->tangles = 0;
        }
        if (plain >> i & 1)
            add_awake_contact(search, chunk, i, false);
        else if (chunk->terrain >> i & 1)
            sl_find_terrain_contacts(stepper, band, index);
        else
            collide_pair(search, chunk, i);
    }
}

// The pairs of a shape need no measuring here.
static void list_shape_group(const pair_search *search, const candidate_group *group)
{
    band *band = search->band;
    if (!group->cursor) {
        sl_find_terrain_contacts(search->stepper, band, group->index);
        return;
    }
    if (!ARRAY_RESERVE(search->stepper->bodies->heap, band->shapes.pairs, band->shapes.pairs.count + LANES)) {
        band->out_of_memory = true;
        return;
    }
    const body *others = &group->cursor->set->bodies.at[group->first];
    EACH_BIT (lane, group->lanes)
        band->shapes.pairs.at[band->shapes.pairs.count++] =
            (shape_pair){&others[lane], group->index, group->cursor->band};
}

void KERNEL(sl_collide_queued)(pair_search *search, uint32_t queued)
{
    band *band = search->band;
    if (!ARRAY_RESERVE(search->stepper->bodies->heap, band->contacts, band->contacts.count + queued * LANES))
        return;
    pair_chunk chunk;
    for (uint32_t next = 0; next < queued;) {
        if (search->awake->bodies.at[search->queue[next].index].flags & BODY_SHAPE) {
            list_shape_group(search, &search->queue[next++]);
            continue;
        }
        uint32_t count = 0;
        chunk.terrain = chunk.unmoving = chunk.kept = chunk.resting = chunk.plain = 0;
        while (next < queued && count <= CHUNK_PAIRS - LANES)
            count = list_group(search->awake, &chunk, count, &search->queue[next++]);
        chunk.count = count;
        collide_chunk(search, &chunk);
    }
}
