// Loading a band's contacts into the solver, and storing their impulses afterwards.
#include "bodies/solver/prepare.h"

#include "bodies/shapes/manifolds.h"
#include "bodies/shapes/results.h"
#include "bodies/solver/solver_body.h"

#include <float.h>
#include <string.h>

enum {
    HEAVY_RELAX_ITERATIONS = 5,
    PREFETCH_DISTANCE = 8, // contacts; far enough ahead to hide a cache miss
    COLORS = 32,           // the bits in a body's mask; a contact that fits no colour gets a batch to itself
    BOUNCE_ROUNDS = 4      // one bounce may cause another, in a corner
};

// In px. A band is heavily loaded if its load compresses its contacts this much on average, as that of a pile
// some 100 bodies deep does, or if it compresses any one of them as much as the second.
static const float HEAVY_MEAN_COMPRESSION = 0.2F, HEAVY_PEAK_COMPRESSION = 1.5F;

// Adds an impulse's effect to `a` and `b`, which are velocities or changes of them. For a uniform disc, an
// impulse along the tangent changes the speed of the rim twice as much as that of the centre.
static void apply_impulse(const stepper *stepper, const contact *contact, float normal, float tangent,
                          f32x4 *a, f32x4 *b)
{
    const vec n = contact->normal;
    const float x = normal * n.x - tangent * n.y, y = normal * n.y + tangent * n.x;
    *a -= (f32x4){x, y, 2 * tangent, 0} * solver_inverse_mass(stepper, contact->a);
    *b += (f32x4){x, y, -2 * tangent, 0} * solver_inverse_mass(stepper, contact->b);
}

// Applies restitution to a contact with the terrain, and returns true if it bounced. This is done before the
// solver, one contact at a time. No single bounce adds energy, so a wedge cannot gain any.
static bool bounce(const stepper *stepper, contact *contact)
{
    f32x4 *a = &stepper->velocities.at[contact->a], *b = &stepper->velocities.at[contact->b];
    const vec relative = vec_sub(linear_part(*b), linear_part(*a));
    const float closing = -vec_dot(relative, contact->normal);
    if (closing <= stepper->bounce_threshold || !closes_gap(stepper, closing, contact->separation))
        return false;
    const float mass =
        1 / (solver_inverse_mass(stepper, contact->a) + solver_inverse_mass(stepper, contact->b));
    const float normal_impulse = (1 + contact->restitution) * closing * mass,
                max_friction = contact->friction * normal_impulse;
    const float slip = vec_dot(relative, vec_perp(contact->normal)) - rim_part(*a) - rim_part(*b);
    // Along the tangent a uniform disc has a third of its mass, because it also turns.
    apply_impulse(stepper, contact, normal_impulse, clamp_f(-slip * mass / 3, -max_friction, max_friction), a,
                  b);
    contact->impulses = (cached_contact){.partner = contact->impulses.partner};
    return true;
}

// Bodies bounce off each other in impacts/resolve.c.
static bool can_bounce(const contact *contact)
{
    return contact->restitution > 0 && contact->impulses.partner & TERRAIN_PARTNER;
}

static void bounce_all(const stepper *stepper, band *band)
{
    bool any = true;
    for (int round = 0; round < BOUNCE_ROUNDS && any; round++) {
        any = false;
        for (uint32_t i = 0; i < band->contacts.count; i++)
            any |= can_bounce(&band->contacts.at[i]) && bounce(stepper, &band->contacts.at[i]);
    }
}

// Colours the contacts and gives each a lane. Returns the number of batches that they fill.
static uint32_t color_contacts(const stepper *stepper, band *band)
{
    uint32_t *colors = stepper->colors.at;
    uint32_t counts[COLORS + 1] = {0};
    for (contact *contact = band->contacts.at, *end = contact + band->contacts.count; contact < end;
         contact++) {
        if (contact->lane == IN_MANIFOLD)
            continue;
        const int32_t color = lowest_bit(~(uint64_t)(colors[contact->a] | colors[contact->b]));
        colors[contact->a] |= (uint32_t)bit(color);
        colors[contact->b] |= (uint32_t)bit(color);
        colors[band->ground] = 0;
        contact->lane = (uint32_t)color;
        counts[color]++;
    }

    uint32_t next_lane[COLORS + 1], batches = 0;
    for (int color = 0; color <= COLORS; color++) {
        next_lane[color] = batches * LANES;
        batches += color < COLORS ? divide_up(counts[color], LANES) : counts[color];
    }
    for (contact *contact = band->contacts.at, *end = contact + band->contacts.count; contact < end;
         contact++) {
        if (contact->lane == IN_MANIFOLD)
            continue;
        colors[contact->a] = colors[contact->b] = 0;
        const uint32_t color = contact->lane;
        contact->lane = next_lane[color];
        next_lane[color] += color < COLORS ? 1 : LANES;
    }
    return batches;
}

static void pack_contact(const stepper *stepper, band *band, const contact *contact)
{
    batch *batch = &band->batches.at[contact->lane / LANES];
    const uint32_t lane = contact->lane % LANES;
    batch->a[lane] = contact->a;
    batch->b[lane] = contact->b;
    batch->normal_x[lane] = contact->normal.x;
    batch->normal_y[lane] = contact->normal.y;
    batch->mass[lane] =
        1 / (solver_inverse_mass(stepper, contact->a) + solver_inverse_mass(stepper, contact->b));
    batch->separation[lane] = batch->initial_separation[lane] = contact->separation;
    batch->friction[lane] = contact->friction;
    batch->max_impulse[lane] = contact->max_impulse > 0 ? contact->max_impulse : INFINITY;
    batch->normal_impulse[lane] = contact->impulses.normal;
    batch->tangent_impulse[lane] = contact->impulses.tangent;
    apply_impulse(stepper, contact, contact->impulses.normal, contact->impulses.tangent,
                  &stepper->warm_starts.at[contact->a], &stepper->warm_starts.at[contact->b]);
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

static bool clear_batches(const stepper *stepper, band *band, uint32_t count)
{
    heap *heap = stepper->bodies->heap;
    band->batches.count = 0;
    if (!ARRAY_RESIZE(heap, band->rolling, band->has_rolling ? count : 0) ||
        !ARRAY_RESIZE(heap, band->batches, count))
        return false;
    batch empty = {0};
    for (int lane = 0; lane < LANES; lane++)
        empty.a[lane] = empty.b[lane] = band->ground;
    for (uint32_t i = 0; i < count; i++)
        band->batches.at[i] = empty;
    if (band->has_rolling)
        memset(band->rolling.at, 0, count * sizeof *band->rolling.at);
    return true;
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

void sl_prepare_band(void *context, uint32_t block)
{
    const stepper *stepper = context;
    band *band = running_band(stepper, block);
    body *bodies = awake_set(stepper)->bodies.at;
    reset_solver_bodies(stepper, band);
    band->has_rolling = false;
    bool bounces = false;
    for (uint32_t i = 0; i < band->contacts.count; i++) {
        contact *contact = &band->contacts.at[i];
        if (i + PREFETCH_DISTANCE < band->contacts.count) {
            __builtin_prefetch(&bodies[contact[PREFETCH_DISTANCE].a]);
            if (contact[PREFETCH_DISTANCE].b != band->ground)
                __builtin_prefetch(&bodies[contact[PREFETCH_DISTANCE].b]);
        }
        add_solver_body(stepper, band, contact->a);
        if (contact->b != band->ground)
            add_solver_body(stepper, band, contact->b);
        // A contact is cached with the body that found it. That body's contacts are consecutive.
        body *owner = &bodies[contact->a];
        owner->first_cached = band->first_cached + i - owner->cached_count;
        owner->cached_count++;
        band->has_rolling |= contact->rolling_limit > 0;
        bounces |= can_bounce(contact);
    }
    if (bounces)
        bounce_all(stepper, band);
    if (band->shapes.manifolds.count > 0)
        PICK_KERNEL(stepper->bodies->jobs, sl_prepare_manifolds)(context, block);

    if (!clear_batches(stepper, band, color_contacts(stepper, band)))
        return;
    for (uint32_t i = 0; i < band->contacts.count; i++) {
        if (band->contacts.at[i].lane == IN_MANIFOLD)
            continue;
        pack_contact(stepper, band, &band->contacts.at[i]);
        if (band->has_rolling)
            pack_rolling(stepper, band, &band->contacts.at[i]);
    }
    band->relax_iterations = choose_relax_iterations(stepper, band);
}

void sl_store_band_impulses(void *context, uint32_t block)
{
    const stepper *stepper = context;
    const band *band = running_band(stepper, block);
    if (band->contacts.count == 0)
        return;
    cached_contact *contact_cache = &awake_set(stepper)->contact_cache.at[band->first_cached];
    for (uint32_t i = 0; i < band->contacts.count; i++) {
        const contact *contact = &band->contacts.at[i];
        const uint32_t index = contact->lane / LANES, lane = contact->lane % LANES;
        contact_cache[i] = (cached_contact){.partner = contact->impulses.partner};
        if (index >= band->batches.count)
            continue; // it is in a manifold, or there was no memory to solve it
        contact_cache[i].normal = band->batches.at[index].normal_impulse[lane];
        contact_cache[i].tangent = band->batches.at[index].tangent_impulse[lane];
        contact_cache[i].rolling = band->has_rolling ? band->rolling.at[index].impulse[lane] : 0;
    }
    sl_store_manifolds(stepper, band);
}
