// The kernel that decides what becomes of each candidate pair.
//
// A pair that touches, or meets gently, becomes a contact. One that bounces or meets from afar becomes an
// approach, which impacts/forecast.c looks at after the solver. A pair that includes a shape is only listed,
// for shapes/collide.c. Pairs are measured and judged eight at a time, in short loops whose cache misses
// overlap. Only what is kept is then looked at alone.
#include "bodies/contacts/narrow_phase.h"

#include "base/prefetch.h"
#include "base/random.h"
#include "bodies/contacts/cache.h"
#include "bodies/contacts/terrain.h"
#include "bodies/contacts/touch.h"
#include "bodies/store/body_lanes.h"
#include "terrain/contact.h"

#include <float.h>

enum {
    PREFETCH_CONTACTS = 48, // far enough ahead to hide a cache miss
    CHUNK_PAIRS = 64        // as many as a mask has bits
};

// In px. Centres closer than this give no reliable normal.
static const float COINCIDENT_DISTANCE = 1e-4F;

// In px a step. Two bodies that are apart, and part faster than this, need no contact. If the solver turns
// one of them back, it searches its new path.
static const float PARTING_MOVE = CONTACT_MARGIN / 2;

// What the geometry of eight pairs tells, before their surfaces are read.
typedef struct pair_lanes {
    f32x8 separation, smaller_radius;
    i32x8 slots[2], categories[2]; // the slots are 0 unless the pair is wanted
    i32x8 wanted;                  // they are circles that meet, or one is to be woken
    i32x8 hard;                    // they meet fast enough to bounce
} pair_lanes;

// Pairs that are measured together. A body and the terrain are listed as that body twice. The masks have a
// bit for each pair.
typedef struct pair_chunk {
    pair_lanes lanes[CHUNK_PAIRS / LANES];
    f32x4 ends[CHUNK_PAIRS], surfaces[CHUNK_PAIRS]; // the first two quads of each pair's contact
    const void *a[CHUNK_PAIRS], *b[CHUNK_PAIRS];    // the bodies
    const uint32_t *own;
    const body_place *other;
    uint64_t kept;        // it is wanted, and the two can collide
    uint64_t meets;       // they touch, or may within the step
    uint64_t wakes;       // the second is asleep, and about to be touched
    uint64_t approaching; // its meeting is left to an impact
    uint64_t tangled, rolling;
    uint64_t unmoving;   // the second is the terrain, or is asleep or static
    uint64_t unmeasured; // the second is the terrain, or either is a shape
} pair_chunk;

// Two bodies at the same point get a pseudorandom normal, so that a heap of them spreads along both axes.
static vec arbitrary_normal(const body *a, const body *b)
{
    return vec_from_angle(PI * random_signed(hash_join(a->slot, b->slot)));
}

// Returns a pair's impulses from the last step, if the second body found the contact then.
static cached_contact reversed_impulses(const body_set *awake, const body *a, const body *b)
{
    const cached_contact *found = find_cached_contact(awake, b, a->slot);
    return found ? (cached_contact){b->slot, found->normal, found->tangent, -found->rolling}
                 : (cached_contact){.partner = b->slot};
}

// Measuring

// The plane between the bodies of eight pairs.
typedef struct plane_lanes {
    vec8 normal; // from the first to the second, or zero if their centres coincide
    f32x8 separation;
} plane_lanes;

// Returns the offsets at which eight pairs first touch, or else come nearest within `end` steps. The terms
// are those of contacts/touch.h.
LANE_FUNCTION vec8 offsets_at_meeting(vec8 offset, vec8 move, f32x8 radii, float end)
{
    const f32x8 closing = max8(-dot8(offset, move), splat(0)), squared = dot8(move, move);
    const f32x8 gap = max8(dot8(offset, offset) - radii * radii, splat(0));
    const f32x8 across = offset.x * move.y - offset.y * move.x;
    const f32x8 discriminant = squared * (radii * radii) - across * across;
    const i32x8 touches = less(splat(0), min8(closing, discriminant));
    const f32x8 dividend = choose(touches, gap, closing),
                divisor = choose(touches, closing + sqrt8(max8(discriminant, splat(0))), squared);
    const f32x8 time = min8(dividend / max8(divisor, splat(FLT_MIN)), splat(end));
    return (vec8){offset.x + move.x * time, offset.y + move.y * time};
}

// Looks ahead for pairs that may close their gaps in this step, and returns those that pass each other by.
// The planes that are `turned` go to where the two first touch. If they just miss, the plane goes to where
// they pass, so that it is not in their way.
LANE_FUNCTION i32x8 look_ahead(const stepper *stepper, vec8 offset, vec8 move, f32x8 radii, i32x8 turned,
                               plane_lanes *plane)
{
    const vec8 nearest = offsets_at_meeting(offset, move, radii, 1 + 1 / (float)stepper->rules.substeps);
    const f32x8 distance = sqrt8(dot8(nearest, nearest));
    const f32x8 inverse = 1 / max8(distance, splat(COINCIDENT_DISTANCE));
    turned &= less(splat(COINCIDENT_DISTANCE), distance);
    plane->normal = (vec8){choose(turned, nearest.x * inverse, plane->normal.x),
                           choose(turned, nearest.y * inverse, plane->normal.y)};
    // The bodies begin on their own sides of the plane, whatever the rounding.
    plane->separation =
        choose(turned, max8(dot8(offset, plane->normal) - radii, splat(0)), plane->separation);
    return less(radii + (CONTACT_MARGIN + stepper->free_fall), distance);
}

LANE_FUNCTION void add_lanes(uint64_t *mask, uint32_t first, i32x8 lanes)
{
    *mask |= (uint64_t)lane_bits(lanes) << first;
}

// Measures the eight pairs of a chunk from `first` on.
LANE_FUNCTION void measure_pairs(const stepper *stepper, pair_chunk *chunk, uint32_t first)
{
    const float seconds = stepper->rules.seconds;
    const body_lanes a = gather_body_lanes(&chunk->a[first]), b = gather_body_lanes(&chunk->b[first]);
    const i32x8 places = load8_i(&chunk->other[first]), sets = places >> PLACE_SET_SHIFT;
    const i32x8 moving = is_zero_i(sets - SET_AWAKE), asleep = is_zero_i(sets - SET_ASLEEP);
    const i32x8 circles = is_zero_i((a.flags | b.flags) & BODY_SHAPE) & ~is_zero_i(sets - TERRAIN_CANDIDATE);
    const i32x8 solid = circles & is_zero_i((a.flags | b.flags) & (BODY_REMOVED | BODY_SENSOR)) &
                        less(splat(0), a.inverse_mass + b.inverse_mass);

    const vec8 offset = offsets_between(&a, &b);
    const vec8 move = {(b.velocity.x - a.velocity.x) * seconds, (b.velocity.y - a.velocity.y) * seconds};
    const f32x8 distance = sqrt8(dot8(offset, offset)), radii = a.radius + b.radius, gap = distance - radii;
    const f32x8 inverse =
        only(less(splat(COINCIDENT_DISTANCE), distance), 1 / max8(distance, splat(COINCIDENT_DISTANCE)));
    plane_lanes plane = {{offset.x * inverse, offset.y * inverse}, gap};
    const f32x8 parting = dot8(move, plane.normal), closing = max8(-parting, splat(0));
    const i32x8 apart = less(splat(0), gap), tangled = ~less(radii * -DEEP_OVERLAP, gap);
    const i32x8 fast = less(splat(stepper->bounce_threshold * seconds), closing);
    // A pair that overlaps or hardly closes needs no look ahead.
    const i32x8 planned = asleep | fast | (apart & ~less(closing, gap / 2));
    i32x8 meets = solid & less(gap, closing + CONTACT_MARGIN + only(~moving, splat(stepper->free_fall))) &
                  ~(moving & apart & less(splat(PARTING_MOVE), parting));
    if (lane_bits(meets & planned))
        meets &= ~(planned & look_ahead(stepper, offset, move, radii, planned & apart, &plane));

    pair_lanes *lanes = &chunk->lanes[first / LANES];
    const i32x8 wakes = solid & asleep & less(gap, CONTACT_MARGIN + WAKE_REACH_FACTOR * closing);
    lanes->separation = plane.separation;
    lanes->smaller_radius = min8(a.radius, b.radius);
    lanes->wanted = meets | wakes;
    lanes->hard = fast & ~tangled;
    lanes->slots[0] = a.slot & lanes->wanted;
    lanes->slots[1] = b.slot & lanes->wanted;
    lanes->categories[0] = a.category;
    lanes->categories[1] = b.category;
    store_quad(&chunk->ends[first],
               (quad){(f32x8)load8_i(&chunk->own[first]), (f32x8)places, plane.normal.x, plane.normal.y});
    // Most first bodies were second bodies a moment ago, unless few pairs meet.
    const int32_t first_wanted = lowest_bit(lane_bits(lanes->wanted) | 1U << (LANES - 1));
    __builtin_prefetch(&stepper->bodies->surfaces.at[lanes->slots[0][first_wanted]]);
    const uint32_t *slots = (const uint32_t *)&lanes->slots[1];
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++)
        __builtin_prefetch(&stepper->bodies->surfaces.at[slots[lane]]);
    const i32x8 from_afar = less(max8(lanes->smaller_radius, splat(CONTACT_MARGIN)), gap);
    add_lanes(&chunk->meets, first, meets);
    add_lanes(&chunk->wakes, first, wakes);
    add_lanes(&chunk->approaching, first, asleep | (planned & from_afar));
    add_lanes(&chunk->tangled, first, tangled);
    add_lanes(&chunk->unmoving, first, ~moving);
    add_lanes(&chunk->unmeasured, first, ~circles);
}

typedef struct surface_lanes {
    f32x8 friction_root, restitution, rolling_resistance;
    i32x8 mask;
} surface_lanes;

LANE_FUNCTION surface_lanes surfaces_of(const bodies *bodies, const i32x8 *slots)
{
    const quad fields = gather_quad((const f32x4 *)bodies->surfaces.at, (const uint32_t *)slots);
    return (surface_lanes){fields.x, fields.y, fields.z, (i32x8)fields.w};
}

// Mixes the surfaces of those eight pairs.
LANE_FUNCTION void mix_pair_surfaces(const bodies *bodies, pair_chunk *chunk, uint32_t first)
{
    const pair_lanes *lanes = &chunk->lanes[first / LANES];
    const surface_lanes a = surfaces_of(bodies, &lanes->slots[0]), b = surfaces_of(bodies, &lanes->slots[1]);
    const f32x8 restitution = max8(a.restitution, b.restitution);
    store_quad(&chunk->surfaces[first],
               (quad){lanes->separation, a.friction_root * b.friction_root, restitution,
                      max8(a.rolling_resistance, b.rolling_resistance) * lanes->smaller_radius});
    add_lanes(&chunk->kept, first,
              lanes->wanted & ~is_zero_i(lanes->categories[0] & b.mask) &
                  ~is_zero_i(lanes->categories[1] & a.mask));
    add_lanes(&chunk->rolling, first, less(splat(0), max8(a.rolling_resistance, b.rolling_resistance)));
    add_lanes(&chunk->approaching, first, lanes->hard & less(splat(0), restitution));
}

// Keeping

// A contact is written in place, since copying one that had just been built would stall the processor.
LANE_FUNCTION void write_contact(contact *contact, const pair_chunk *chunk, int32_t i,
                                 const cached_contact *impulses)
{
    memcpy(contact, &chunk->ends[i], sizeof(f32x4));
    memcpy((char *)contact + offsetof(struct contact, separation), &chunk->surfaces[i], sizeof(f32x4));
    contact->impulses = *impulses;
    contact->max_impulse = 0;
    contact->in_manifold = false;
}

static __attribute__((noinline)) void write_new_contact(const body_set *awake, contact *contact,
                                                        const pair_chunk *chunk, int32_t i)
{
    const body *a = chunk->a[i], *b = chunk->b[i];
    const cached_contact *late = find_cached_contact(awake, a, b->slot);
    const cached_contact impulses = late ? *late : reversed_impulses(awake, a, b);
    write_contact(contact, chunk, i, &impulses);
}

// Adds the contacts of some pairs of awake circles that are not tangled. Nearly all contacts are such.
static __attribute__((noinline)) void add_plain_contacts(const pair_search *search, const pair_chunk *chunk,
                                                         uint64_t pairs)
{
    const cached_contact *const cache = search->awake->contact_cache.at;
    const uint32_t capacity = search->awake->contact_cache.capacity;
    contact *next = &search->band->contacts.at[search->band->contacts.count];
    search->band->contacts.count += (uint32_t)count_bits(pairs);
    EACH_BIT (i, pairs) {
        const body *a = chunk->a[i], *b = chunk->b[i];
        prefetch_beyond(next, PREFETCH_CONTACTS * sizeof *next);
        const uint32_t early = find_early_contact(cache, capacity, a, b->slot);
        if (__builtin_expect(early >= EARLY_CONTACTS, false)) {
            write_new_contact(search->awake, next++, chunk, i);
            continue;
        }
        const cached_contact *cached = &cache[a->first_cached + early];
        prefetch_beyond(cached, PREFETCH_CONTACTS * sizeof *cached);
        write_contact(next++, chunk, i, cached);
    }
}

// Appends a contact that may be tangled.
static contact *append_contact(const pair_search *search, const pair_chunk *chunk, int32_t i)
{
    const body *a = chunk->a[i], *b = chunk->b[i];
    const cached_contact *found =
        chunk->tangled >> i & 1 ? NULL : find_cached_contact(search->awake, a, b->slot);
    contact *contact = &search->band->contacts.at[search->band->contacts.count++];
    write_contact(contact, chunk, i, found ? found : &(cached_contact){.partner = b->slot});
    if (vec_dot(contact->normal, contact->normal) == 0)
        contact->normal = arbitrary_normal(a, b);
    return contact;
}

static void add_tangled_contact(pair_search *search, const pair_chunk *chunk, int32_t i)
{
    const uint32_t index = chunk->own[i];
    if (is_full(search, index))
        return;
    append_contact(search, chunk, i);
    search->tangles = search->tangled == index ? search->tangles + 1 : 1;
    search->tangled = index;
    if (search->tangles >= MAX_TANGLES)
        search->sated = index;
}

// A body's contacts with static bodies are in the order of their slots. The order of the static set depends
// on its history, so it must decide neither their order nor which are kept.
static void add_static_contact(const pair_search *search, const pair_chunk *chunk, int32_t i)
{
    band *band = search->band;
    const uint32_t index = chunk->own[i];
    contact *own = append_contact(search, chunk, i);
    own->b = band->ground;
    for (; own > band->contacts.at && own[-1].a == index; own--) {
        const uint32_t before = own[-1].impulses.partner;
        if (own[-1].b != band->ground || before & TERRAIN_PARTNER || before < own->impulses.partner)
            break;
        SWAP(own[-1], own[0]);
    }
    const uint32_t count = band->contacts.count;
    band->contacts.count -= count > MAX_CONTACTS && band->contacts.at[count - MAX_CONTACTS - 1].a == index;
}

// Those with sleeping and static bodies are all kept, since their order must not matter.
static void add_approach(pair_search *search, const pair_chunk *chunk, int32_t i)
{
    band *band = search->band;
    const bool moving = !(chunk->unmoving >> i & 1);
    if (moving && is_full(search, chunk->own[i]))
        return;
    band->out_of_memory |= !ARRAY_PUSH(search->stepper->bodies->heap, band->approaches,
                                       (approaching_pair){{chunk->a[i], chunk->b[i]}});
    const uint32_t count = band->approaches.count;
    if (moving && count >= MAX_CONTACTS && band->approaches.at[count - MAX_CONTACTS].bodies[0] == chunk->a[i])
        search->sated = chunk->own[i];
}

static void add_terrain_contacts(const pair_search *search, uint32_t index)
{
    band *band = search->band;
    const uint32_t first = band->contacts.count;
    sl_find_terrain_contacts(search->stepper, band, index);
    for (uint32_t i = first; i < band->contacts.count; i++) {
        band->has_extras |= band->contacts.at[i].rolling_limit + band->contacts.at[i].max_impulse > 0;
        band->has_bounces |= band->contacts.at[i].restitution > 0;
    }
}

// Deals with any pair that is kept, or was not measured.
static void keep_pair(pair_search *search, const pair_chunk *chunk, int32_t i)
{
    const bodies *bodies = search->stepper->bodies;
    band *band = search->band;
    const body *a = chunk->a[i], *b = chunk->b[i];
    if (chunk->unmeasured >> i & 1) {
        if (a == b)
            add_terrain_contacts(search, chunk->own[i]);
        else
            band->out_of_memory |=
                !ARRAY_PUSH(bodies->heap, band->shapes.pairs, (shape_pair){b, chunk->own[i]});
        return;
    }
    if (bodies_joint_forbids_contact(bodies, a->slot, b->slot))
        return;
    if (chunk->wakes >> i & 1)
        (void)ARRAY_PUSH(bodies->heap, band->to_wake, b->slot);
    if (!(chunk->meets >> i & 1))
        return;
    if (chunk->approaching >> i & 1)
        add_approach(search, chunk, i);
    else if (chunk->unmoving >> i & 1)
        add_static_contact(search, chunk, i);
    else if (chunk->tangled >> i & 1)
        add_tangled_contact(search, chunk, i);
    else if (!is_full(search, chunk->own[i]))
        add_plain_contacts(search, chunk, bit(i));
}

// Points a chunk at the bodies of some queued pairs, and at the harmless ones that pad the queue.
LANE_FUNCTION void open_chunk(const pair_search *search, pair_chunk *chunk, span pairs)
{
    const body_set *sets = search->stepper->bodies->sets;
    const body *const awake = search->awake->bodies.at;
    const body *const first_of[] = {[SET_AWAKE] = awake,
                                    [SET_ASLEEP] = sets[SET_ASLEEP].bodies.at,
                                    [SET_STATIC] = sets[SET_STATIC].bodies.at,
                                    [TERRAIN_CANDIDATE] = awake};
    const uint32_t *const own = chunk->own = &search->own[pairs.first];
    const body_place *const other = chunk->other = &search->other[pairs.first];
    for (uint32_t first = 0; first < pairs.end - pairs.first; first += LANES) {
        for (uint32_t lane = 0; lane < LANES; lane++) {
            const uint32_t i = first + lane;
            chunk->a[i] = &awake[own[i]];
            chunk->b[i] = &first_of[other[i] >> PLACE_SET_SHIFT][other[i] & ((1U << PLACE_SET_SHIFT) - 1)];
            __builtin_prefetch(chunk->a[i]);
            __builtin_prefetch(chunk->b[i]);
        }
    }
    chunk->kept = chunk->meets = chunk->wakes = chunk->approaching = 0;
    chunk->tangled = chunk->rolling = chunk->unmoving = chunk->unmeasured = 0;
}

// Returns true if some body could reach its limits within a chunk of `count` pairs, apart from those on
// tangles.
static bool is_crowded(const pair_search *search, const pair_chunk *chunk, uint32_t count)
{
    enum {
        SOME = MAX_CONTACTS /
               3 // a body that has fewer before the chunk, and fewer than 1.5 times that in it, is safe
    };
    const band *band = search->band;
    const uint32_t *own = chunk->own, contacts = band->contacts.count, approaches = band->approaches.count;
    bool crowded = own[0] == search->sated ||
                   (contacts >= SOME && band->contacts.at[contacts - SOME].a == own[0]) ||
                   (approaches >= SOME && band->approaches.at[approaches - SOME].bodies[0] == chunk->a[0]);
    for (uint32_t i = 0; i + SOME < count; i += SOME / 2)
        crowded |= own[i] == own[i + SOME];
    return crowded;
}

static void collide_chunk(pair_search *search, span pairs)
{
    const stepper *stepper = search->stepper;
    const uint32_t count = pairs.end - pairs.first;
    pair_chunk chunk;
    open_chunk(search, &chunk, pairs);
    for (uint32_t first = 0; first < count; first += LANES)
        measure_pairs(stepper, &chunk, first);
    for (uint32_t first = 0; first < count; first += LANES)
        if ((chunk.meets | chunk.wakes) >> first & UINT8_MAX)
            mix_pair_surfaces(stepper->bodies, &chunk, first);

    const uint64_t kept = (chunk.kept | chunk.unmeasured) & bit_span(0, (int32_t)count);
    uint64_t plain = kept & ~(chunk.unmeasured | chunk.unmoving | chunk.approaching | chunk.tangled);
    if (stepper->bodies->components.joints.count > 0 || chunk.kept & chunk.tangled ||
        is_crowded(search, &chunk, count))
        plain = 0;
    search->band->has_extras |= (chunk.kept & chunk.meets & chunk.rolling) != 0;
    EACH_BIT (i, kept & ~plain) {
        if (plain & (bit(i) - 1))
            add_plain_contacts(search, &chunk, plain & (bit(i) - 1));
        plain &= ~(bit(i) - 1);
        keep_pair(search, &chunk, i);
    }
    add_plain_contacts(search, &chunk, plain);
}

void KERNEL(sl_collide_queued)(pair_search *search, uint32_t queued)
{
    band *band = search->band;
    // A pair with the terrain gives the most: its pushes, and a resistance.
    if (!ARRAY_RESERVE(search->stepper->bodies->heap, band->contacts,
                       band->contacts.count + queued * (MAX_PUSHES + 1)))
        return;
    store8_i(&search->own[queued], splat_i(0));
    store8_i(&search->other[queued], splat_i(TERRAIN_CANDIDATE << PLACE_SET_SHIFT));
    for (uint32_t chunk = 0; chunk * CHUNK_PAIRS < queued; chunk++)
        collide_chunk(search, block_span(chunk, CHUNK_PAIRS, queued));
}
