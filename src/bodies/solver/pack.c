// The kernel that colours a band's contacts, and packs each colour into batches of eight.
#include "bodies/solver/pack.h"

#include "bodies/solver/solver_body.h"
#include "bodies/solver/wide_body.h"

#include <float.h>
#include <string.h>

enum {
    HEAVY_RELAX_ITERATIONS = 5,
    COLORS = 32 // the bits in a body's mask; a contact that fits no colour gets a batch to itself
};

// In px. A band is heavily loaded if its load compresses its contacts this much on average, as that of a pile
// some 100 bodies deep does, or if it compresses any one of them as much as the second.
static const float HEAVY_MEAN_COMPRESSION = 0.2F, HEAVY_PEAK_COMPRESSION = 1.5F;

_Static_assert(offsetof(contact, separation) == sizeof(f32x4) &&
                   offsetof(contact, max_impulse) == 2 * sizeof(f32x4) &&
                   offsetof(contact, impulses) == offsetof(contact, max_impulse) + sizeof(float),
               "a contact is read as three vectors of four words");

// Colours the contacts, leaving each one's colour in its `lane`, and counts those of each colour.
static void color_contacts(const stepper *stepper, const band *band, uint32_t counts[COLORS + 1])
{
    uint32_t *colors = stepper->colors.at;
    const uint32_t ground = band->ground;
    for (contact *contact = band->contacts.at, *end = ARRAY_END(band->contacts); contact < end; contact++) {
        if (contact->lane == IN_MANIFOLD)
            continue;
        const uint32_t a = contact->a, b = contact->b;
        const int32_t color = lowest_bit(~(uint64_t)(colors[a] | colors[b]));
        colors[a] |= (uint32_t)bit(color);
        colors[b] |= (uint32_t)bit(color);
        colors[ground] = 0;
        contact->lane = (uint32_t)color;
        counts[color]++;
    }
}

// Gives each contact a lane, and makes room for the batches. Until a batch is packed, its `a` holds the
// indices of its contacts, or NO_SLOT. Returns false if memory runs out.
static bool assign_lanes(const stepper *stepper, band *band)
{
    uint32_t counts[COLORS + 1] = {0}, next_lane[COLORS + 1], count = 0;
    color_contacts(stepper, band, counts);
    for (int color = 0; color <= COLORS; color++) {
        next_lane[color] = count * LANES;
        count += color < COLORS ? divide_up(counts[color], LANES) : counts[color];
    }
    heap *heap = stepper->bodies->heap;
    band->batches.count = 0;
    const bool enough = ARRAY_RESIZE(heap, band->rolling, band->has_rolling ? count : 0) &&
                        ARRAY_RESIZE(heap, band->batches, count);
    batch *batches = band->batches.at;
    for (uint32_t i = 0; i < band->batches.count; i++)
        store8_i(batches[i].a, splat_i(-1));

    uint32_t *colors = stepper->colors.at;
    contact *contacts = band->contacts.at;
    for (uint32_t i = 0, end = band->contacts.count; i < end; i++) {
        const uint32_t color = contacts[i].lane;
        if (color == IN_MANIFOLD)
            continue;
        const uint32_t lane = contacts[i].lane = next_lane[color];
        next_lane[color] += color < COLORS ? 1 : LANES;
        colors[contacts[i].a] = colors[contacts[i].b] = 0;
        if (enough)
            batches[lane / LANES].a[lane % LANES] = i;
    }
    return enough;
}

// For a uniform disc, an impulse along the tangent changes the speed of the rim twice as much as that of the
// centre.
LANE_FUNCTION void warm_start(const stepper *stepper, const batch *batch, const uint32_t bodies[LANES],
                              f32x8 signed_inverse_mass)
{
    wide_body change = gather_bodies(stepper->warm_starts.at, bodies);
    change.x += (batch->normal_impulse * batch->normal_x - batch->tangent_impulse * batch->normal_y) *
                signed_inverse_mass;
    change.y += (batch->normal_impulse * batch->normal_y + batch->tangent_impulse * batch->normal_x) *
                signed_inverse_mass;
    change.rim -= 2 * batch->tangent_impulse * abs8(signed_inverse_mass);
    scatter_bodies(stepper->warm_starts.at, bodies, change);
}

// An unused lane gets a contact between the ground and itself.
LANE_FUNCTION void pack_batch(const stepper *stepper, const band *band, batch *batch, const contact *unused)
{
    const void *contacts[LANES];
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++)
        contacts[lane] = batch->a[lane] == NO_SLOT ? unused : &band->contacts.at[batch->a[lane]];
    const quad ends = gather_quad_at(contacts, offsetof(contact, a)),
               surface = gather_quad_at(contacts, offsetof(contact, separation)),
               impulses = gather_quad_at(contacts, offsetof(contact, max_impulse));
    store8_i(batch->a, (i32x8)ends.x);
    store8_i(batch->b, (i32x8)ends.y);
    batch->normal_x = ends.z;
    batch->normal_y = ends.w;
    batch->separation = batch->initial_separation = surface.x;
    batch->friction = surface.y;
    batch->max_impulse = choose(less(splat(0), impulses.x), impulses.x, splat(INFINITY));
    batch->normal_impulse = impulses.z;
    batch->tangent_impulse = impulses.w;

    const f32x8 inverse_a = gather_bodies(stepper->velocities.at, batch->a).inverse_mass,
                inverse_b = gather_bodies(stepper->velocities.at, batch->b).inverse_mass;
    batch->mass =
        only(less(splat(0), inverse_a + inverse_b), 1 / max8(inverse_a + inverse_b, splat(FLT_MIN)));
    warm_start(stepper, batch, batch->a, -inverse_a);
    warm_start(stepper, batch, batch->b, inverse_b);
}

static void pack_rolling(const stepper *stepper, band *band, const contact *contact)
{
    const float *radius = awake_set(stepper)->radius.at;
    const float a = 1 / radius[contact->a], b = contact->b == band->ground ? 0 : 1 / radius[contact->b];
    const float rim_response_a = 2 * solver_inverse_mass(stepper, contact->a) * a;
    const float rim_response_b = 2 * solver_inverse_mass(stepper, contact->b) * b;
    rolling_batch *batch = &band->rolling.at[contact->lane / LANES];
    const uint32_t lane = contact->lane % LANES;
    batch->inverse_radius_a[lane] = a;
    batch->inverse_radius_b[lane] = b;
    batch->mass[lane] = 1 / (rim_response_a * a + rim_response_b * b);
    batch->limit[lane] = contact->rolling_limit;
    batch->impulse[lane] = contact->impulses.rolling;
    stepper->warm_starts.at[contact->a][MOTION_RIM] -= rim_response_a * contact->impulses.rolling;
    stepper->warm_starts.at[contact->b][MOTION_RIM] += rim_response_b * contact->impulses.rolling;
}

// With one iteration each to solve and to relax, the velocities yield more than the contacts' springs do, and
// a slow bounce of a deep pile never dies down. Further iterations damp it.
static uint8_t choose_relax_iterations(const stepper *stepper, const band *band)
{
    f32x8 total = splat(0), peak = splat(0);
    for (uint32_t i = 0; i < band->batches.count; i++) {
        const batch *batch = &band->batches.at[i];
        const f32x8 speed = batch->normal_impulse / max8(batch->mass, splat(FLT_MIN));
        total += speed;
        peak = max8(peak, speed);
    }
    const float compression = stepper->substep_seconds / square(2 * PI * STIFFEST_SPRING); // px for each px/s
    const bool heavy = sum8(total) * compression > HEAVY_MEAN_COMPRESSION * (float)band->contacts.count ||
                       lane_bits(less(splat(HEAVY_PEAK_COMPRESSION), peak * compression));
    return heavy ? HEAVY_RELAX_ITERATIONS : 1;
}

void KERNEL(sl_pack_contacts)(void *context, uint32_t block)
{
    const stepper *stepper = context;
    band *band = running_band(stepper, block);
    if (!assign_lanes(stepper, band))
        return;
    const contact unused = {.a = band->ground, .b = band->ground};
    for (uint32_t i = 0; i < band->batches.count; i++)
        pack_batch(stepper, band, &band->batches.at[i], &unused);
    if (band->has_rolling && band->rolling.count > 0) {
        memset(band->rolling.at, 0, band->rolling.count * sizeof *band->rolling.at);
        for (uint32_t i = 0; i < band->contacts.count; i++)
            if (band->contacts.at[i].lane != IN_MANIFOLD)
                pack_rolling(stepper, band, &band->contacts.at[i]);
    }
    band->relax_iterations = choose_relax_iterations(stepper, band);
}
