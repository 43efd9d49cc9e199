// Bringing a band's contacts into the solver, and taking their impulses back out.
#include "bodies/stepper.h"

enum {
    COLORS = 32,      // a contact that fits none has a batch to itself
    BOUNCE_ROUNDS = 4 // one bounce may cause another, in a corner or along a row of balls
};

// Adds an impulse's effect to `a` and `b`, which are velocities or changes of them. For a uniform disc, an
// impulse along the tangent changes the speed of the rim twice as much as that of the centre.
static void apply(const stepper *stepper, const contact *contact, float normal, float tangent, f32x4 *a,
                  f32x4 *b)
{
    const vec n = contact->normal;
    const float x = normal * n.x - tangent * n.y, y = normal * n.y + tangent * n.x;
    *a -= (f32x4){x, y, 2 * tangent, 0} * stepper->velocities.at[contact->a][3];
    *b += (f32x4){x, y, -2 * tangent, 0} * stepper->velocities.at[contact->b][3];
}

// Bounces are settled before the solver, one at a time. Each keeps or loses energy, so no wedge or crowd can
// gain any.
static bool bounce(const stepper *stepper, contact *contact)
{
    f32x4 *a = &stepper->velocities.at[contact->a], *b = &stepper->velocities.at[contact->b];
    const vec relative = {(*b)[0] - (*a)[0], (*b)[1] - (*a)[1]};
    const float closing = -vec_dot(relative, contact->normal);
    if (closing <= stepper->bounce_threshold || !closes_gap(stepper, closing, contact->separation))
        return false;
    const float mass = 1 / ((*a)[3] + (*b)[3]);
    const float push = (1 + contact->restitution) * closing * mass, grip = contact->friction * push;
    const float slip = vec_dot(relative, vec_perp(contact->normal)) - (*a)[2] - (*b)[2];
    apply(stepper, contact, push, clamp_f(-slip * mass / 3, -grip, grip), a, b);
    contact->impulses = (cached_contact){.partner = contact->impulses.partner};
    return true;
}

static void bounce_all(const stepper *stepper, band *band)
{
    bool any = true;
    for (int round = 0; round < BOUNCE_ROUNDS && any; round++) {
        any = false;
        for (uint32_t i = 0; i < band->contacts.count; i++)
            any |= band->contacts.at[i].restitution > 0 && bounce(stepper, &band->contacts.at[i]);
    }
}

// Gives each contact a lane, and the number of batches that they fill.
static uint32_t color_contacts(const stepper *stepper, band *band)
{
    uint32_t *colors = stepper->colors.at;
    uint32_t counts[COLORS + 1] = {0};
    for (contact *contact = band->contacts.at, *end = contact + band->contacts.count; contact < end;
         contact++) {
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
        colors[contact->a] = colors[contact->b] = 0;
        const uint32_t color = contact->lane;
        contact->lane = next_lane[color];
        next_lane[color] += color < COLORS ? 1 : LANES;
    }
    return batches;
}

static void pack(const stepper *stepper, band *band, const contact *contact)
{
    batch *batch = &band->batches.at[contact->lane / LANES];
    const uint32_t lane = contact->lane % LANES;
    batch->a[lane] = contact->a;
    batch->b[lane] = contact->b;
    batch->normal_x[lane] = contact->normal.x;
    batch->normal_y[lane] = contact->normal.y;
    batch->mass[lane] = 1 / (stepper->velocities.at[contact->a][3] + stepper->velocities.at[contact->b][3]);
    batch->separation[lane] = batch->first_separation[lane] = contact->separation;
    batch->friction[lane] = contact->friction;
    batch->normal_impulse[lane] = contact->impulses.normal;
    batch->tangent_impulse[lane] = contact->impulses.tangent;
    apply(stepper, contact, contact->impulses.normal, contact->impulses.tangent,
          &stepper->history.at[contact->a], &stepper->history.at[contact->b]);
}

static void pack_rolling(const stepper *stepper, band *band, const contact *contact)
{
    const float *radius = awake_set(stepper)->radius.at;
    const float a = 1 / radius[contact->a], b = contact->b == band->ground ? 0 : 1 / radius[contact->b];
    const float yield_a = 2 * stepper->velocities.at[contact->a][3] * a;
    const float yield_b = 2 * stepper->velocities.at[contact->b][3] * b;
    rolling_batch *batch = &band->rolling.at[contact->lane / LANES];
    const uint32_t lane = contact->lane % LANES;
    batch->inverse_radius_a[lane] = a;
    batch->inverse_radius_b[lane] = b;
    batch->mass[lane] = 1 / (yield_a * a + yield_b * b);
    batch->limit[lane] = contact->rolling_limit;
    batch->impulse[lane] = contact->impulses.rolling;
    stepper->history.at[contact->a][2] -= yield_a * contact->impulses.rolling;
    stepper->history.at[contact->b][2] += yield_b * contact->impulses.rolling;
}

static bool clear_batches(const stepper *stepper, band *band, uint32_t count)
{
    heap *heap = stepper->bodies->heap;
    band->batches.count = 0;
    if (!ARRAY_RESIZE(heap, band->rolling, band->rolls ? count : 0) ||
        !ARRAY_RESIZE(heap, band->batches, count))
        return false;
    batch empty = {0};
    for (int lane = 0; lane < LANES; lane++)
        empty.a[lane] = empty.b[lane] = band->ground;
    for (uint32_t i = 0; i < count; i++)
        band->batches.at[i] = empty;
    if (band->rolls)
        memset(band->rolling.at, 0, count * sizeof *band->rolling.at);
    return true;
}

void sl_prepare_band(void *context, uint32_t block)
{
    const stepper *stepper = context;
    band *band = running_band(stepper, block);
    body *bodies = awake_set(stepper)->bodies.at;
    open_band(stepper, band);
    band->rolls = false;
    bool bounces = false;
    for (uint32_t i = 0; i < band->contacts.count; i++) {
        contact *contact = &band->contacts.at[i];
        enroll(stepper, band, contact->a);
        if (contact->b != band->ground)
            enroll(stepper, band, contact->b);
        body *finder = &bodies[contact->a];
        finder->first_cached = band->first_cached + i - finder->cached_count++;
        band->rolls |= contact->rolling_limit > 0;
        bounces |= contact->restitution > 0;
    }
    if (bounces)
        bounce_all(stepper, band);

    if (!clear_batches(stepper, band, color_contacts(stepper, band)))
        return;
    for (uint32_t i = 0; i < band->contacts.count; i++) {
        pack(stepper, band, &band->contacts.at[i]);
        if (band->rolls)
            pack_rolling(stepper, band, &band->contacts.at[i]);
    }
}

void sl_remember_band(void *context, uint32_t block)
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
            continue; // there was no memory to solve it
        contact_cache[i].normal = band->batches.at[index].normal_impulse[lane];
        contact_cache[i].tangent = band->batches.at[index].tangent_impulse[lane];
        contact_cache[i].rolling = band->rolls ? band->rolling.at[index].impulse[lane] : 0;
    }
}
