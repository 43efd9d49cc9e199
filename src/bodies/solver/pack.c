// The kernel that packs a band's coloured contacts into batches of eight, and unpacks their impulses.
#include "bodies/solver/pack.h"

#include "base/prefetch.h"
#include "bodies/solver/solver_body.h"
#include "bodies/solver/wide_body.h"

#include <float.h>
#include <string.h>

enum {
    HEAVY_RELAX_ITERATIONS = 5,
    PREFETCH_DISTANCE = 3 // batches; far enough ahead to hide a cache miss
};

// In px. A band is heavily loaded if its load compresses its contacts this much on average, as that of a pile
// some 100 bodies deep does, or if it compresses any one of them as much as the second.
static const float HEAVY_MEAN_COMPRESSION = 0.2F, HEAVY_PEAK_COMPRESSION = 1.5F;

// For a uniform disc, an impulse along the tangent changes the speed of the rim twice as much as that of the
// centre. This also sets the batch's masses.
LANE_FUNCTION void warm_start(const stepper *stepper, batch *batch)
{
    f32x4 *const warm_starts = stepper->warm_starts.at;
    const f32x8 inverse_a = gather_bodies(stepper->velocities.at, &batch->a).inverse_mass,
                inverse_b = gather_bodies(stepper->velocities.at, &batch->b).inverse_mass;
    const f32x8 x = batch->normal_impulse * batch->normal_x - batch->tangent_impulse * batch->normal_y,
                y = batch->normal_impulse * batch->normal_y + batch->tangent_impulse * batch->normal_x,
                rim = -2 * batch->tangent_impulse;
    batch->mass =
        only(less(splat(0), inverse_a + inverse_b), 1 / max8(inverse_a + inverse_b, splat(FLT_MIN)));
    add_to_bodies(warm_starts, &batch->a,
                  (wide_body){-x * inverse_a, -y * inverse_a, rim * inverse_a, splat(0)});
    add_to_bodies(warm_starts, &batch->b,
                  (wide_body){x * inverse_b, y * inverse_b, rim * inverse_b, splat(0)});
}

static void pack_rolling(const stepper *stepper, const band *band, const contact *contact,
                         batch_extras *batch, int32_t lane)
{
    const float *radius = awake_set(stepper)->radius.at;
    const float a = 1 / radius[contact->a], b = contact->b == band->ground ? 0 : 1 / radius[contact->b];
    const float rim_response_a = 2 * solver_inverse_mass(stepper, contact->a) * a;
    const float rim_response_b = 2 * solver_inverse_mass(stepper, contact->b) * b;
    batch->inverse_radius_a[lane] = a;
    batch->inverse_radius_b[lane] = b;
    batch->rolling_mass[lane] = 1 / (rim_response_a * a + rim_response_b * b);
    batch->rolling_limit[lane] = contact->rolling_limit;
    batch->rolling_impulse[lane] = contact->impulses.rolling;
    stepper->warm_starts.at[contact->a][MOTION_RIM] -= rim_response_a * contact->impulses.rolling;
    stepper->warm_starts.at[contact->b][MOTION_RIM] += rim_response_b * contact->impulses.rolling;
}

LANE_FUNCTION void pack_batch(const stepper *stepper, const band *band, uint32_t index)
{
    batch *batch = &band->batches.at[index];
    const uint32_t *lanes = &band->lanes.at[(size_t)index * LANES];
    const void *contacts[LANES];
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++)
        contacts[lane] = &band->contacts.at[lanes[lane]];
    const quad ends = gather_quad_at(contacts, offsetof(contact, a)),
               surface = gather_quad_at(contacts, offsetof(contact, separation)),
               impulses = gather_quad_at(contacts, offsetof(contact, impulses));
    store8_i(&band->partners.at[(size_t)index * LANES], (i32x8)impulses.x);
    set_body_offsets(&batch->a, (i32x8)ends.x);
    set_body_offsets(&batch->b, (i32x8)ends.y);
    batch->normal_x = ends.z;
    batch->normal_y = ends.w;
    batch->separation = batch->initial_separation = surface.x;
    batch->friction = surface.y;
    batch->normal_impulse = impulses.y;
    batch->tangent_impulse = impulses.z;

    if (!band->has_extras)
        return;
    batch_extras *extras = &band->extras.at[index];
    memset(extras, 0, sizeof *extras);
    for (int lane = 0; lane < LANES; lane++) {
        const float max = ((const contact *)contacts[lane])->max_impulse;
        extras->max_impulse[lane] = max > 0 ? max : INFINITY;
    }
    EACH_BIT (lane, lane_bits(less(splat(0), surface.w)))
        pack_rolling(stepper, band, contacts[lane], extras, lane);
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
    heap *heap = stepper->bodies->heap;
    const uint32_t count = band->lanes.count / LANES;
    if (!ARRAY_RESERVE(heap, band->partners, band->lanes.count) ||
        !ARRAY_RESIZE(heap, band->extras, band->has_extras ? count : 0) ||
        !ARRAY_RESIZE(heap, band->batches, count))
        return;
    // The unused lanes name a spare contact, which is between the ground and itself.
    band->contacts.at[band->contacts.count] = (contact){.a = band->ground, .b = band->ground};
    for (uint32_t i = 0; i < band->batches.count; i++) {
        prefetch_run_beyond(&band->batches.at[i], PREFETCH_DISTANCE * sizeof(batch), sizeof(batch));
        pack_batch(stepper, band, i);
    }
    for (uint32_t i = 0; i < count; i++)
        warm_start(stepper, &band->batches.at[i]);
    band->relax_iterations = choose_relax_iterations(stepper, band);
}

void KERNEL(sl_unpack_impulses)(void *context, uint32_t block)
{
    const stepper *stepper = context;
    const band *band = running_band(stepper, block);
    cached_contact *const cache = &awake_set(stepper)->contact_cache.at[band->first_cached];
    prefetch_run_beyond(cache, 0, band->contacts.count * sizeof *cache);
    for (uint32_t i = 0; i < band->batches.count; i++) {
        const batch *batch = &band->batches.at[i];
        const uint32_t *lanes = &band->lanes.at[(size_t)i * LANES];
        f32x4 solved[LANES];
        store_quad(solved, (quad){(f32x8)load8_i(&band->partners.at[(size_t)i * LANES]),
                                  batch->normal_impulse, batch->tangent_impulse,
                                  band->has_extras ? band->extras.at[i].rolling_impulse : splat(0)});
#pragma GCC unroll 8
        for (int lane = 0; lane < LANES; lane++)
            memcpy(&cache[lanes[lane]], &solved[lane], sizeof *cache);
    }
}
