// The kernels of the contact solver, which solve eight contacts at once.
#include "bodies/solver/solver.h"

#include "bodies/shapes/manifolds.h"
#include "bodies/solver/stepper.h"
#include "bodies/solver/wide_body.h"

// In px/s. Overlapping bodies are pushed apart no faster than this, so that a deep overlap does not explode.
static const float MAX_PUSH_SPEED = 40;

// Warm starting applies the last substep's impulses again. Together with gravity and forces, those impulses
// are all that changed a body's velocity in that substep. So it is enough to repeat the change, and no
// contact has to be visited.
void KERNEL(sl_accelerate_band)(void *context, uint32_t block)
{
    const stepper *stepper = context;
    const index_array members = running_band(stepper, block)->members;
    f32x4 *velocities = stepper->velocities.at, *warm_starts = stepper->warm_starts.at;
    const bool first = stepper->first_substep;
    for (uint32_t i = 0; i < members.count; i++) {
        const uint32_t body = members.at[i];
        const f32x4 velocity = velocities[body];
        velocities[body] = velocity + (first ? warm_starts[body] : velocity - warm_starts[body]);
        warm_starts[body] = velocity;
    }
}

void KERNEL(sl_move_band)(void *context, uint32_t block)
{
    const stepper *stepper = context;
    const index_array members = running_band(stepper, block)->members;
    f32x4 *position_deltas = stepper->position_deltas.at;
    const f32x4 *velocities = stepper->velocities.at;
    const float seconds = stepper->substep_seconds;
    for (uint32_t i = 0; i < members.count; i++)
        position_deltas[members.at[i]] += velocities[members.at[i]] * seconds;
}

LANE_FUNCTION f32x8 along_normal(const batch *batch, const wide_body *a, const wide_body *b)
{
    return (b->x - a->x) * batch->normal_x + (b->y - a->y) * batch->normal_y;
}

LANE_FUNCTION void apply_impulse(wide_body *a, wide_body *b, f32x8 x, f32x8 y)
{
    a->x -= a->inverse_mass * x;
    a->y -= a->inverse_mass * y;
    b->x += b->inverse_mass * x;
    b->y += b->inverse_mass * y;
}

LANE_FUNCTION void add_normal_impulse(batch *batch, wide_body *a, wide_body *b, f32x8 change)
{
    const f32x8 total = clamp8(batch->normal_impulse + change, splat(0), batch->max_impulse);
    const f32x8 impulse = total - batch->normal_impulse;
    batch->normal_impulse = total;
    apply_impulse(a, b, impulse * batch->normal_x, impulse * batch->normal_y);
}

// Along the tangent a uniform disc has a third of its mass, since it also turns.
LANE_FUNCTION void solve_friction(batch *batch, wide_body *a, wide_body *b)
{
    const f32x8 slip = (b->y - a->y) * batch->normal_x - (b->x - a->x) * batch->normal_y - (a->rim + b->rim);
    const f32x8 max_friction = batch->friction * batch->normal_impulse;
    const f32x8 total =
        clamp8(batch->tangent_impulse - slip * (batch->mass * (1.0F / 3)), -max_friction, max_friction);
    const f32x8 impulse = total - batch->tangent_impulse;
    batch->tangent_impulse = total;
    apply_impulse(a, b, -impulse * batch->normal_y, impulse * batch->normal_x);
    a->rim -= a->inverse_mass * (impulse + impulse);
    b->rim -= b->inverse_mass * (impulse + impulse);
}

LANE_FUNCTION void solve_rolling(const batch *batch, rolling_batch *rolling, wide_body *a, wide_body *b)
{
    const f32x8 relative_spin = b->rim * rolling->inverse_radius_b - a->rim * rolling->inverse_radius_a;
    const f32x8 limit = rolling->limit * batch->normal_impulse;
    const f32x8 total = clamp8(rolling->impulse - relative_spin * rolling->mass, -limit, limit);
    const f32x8 doubled_impulse = 2 * (total - rolling->impulse);
    rolling->impulse = total;
    a->rim -= a->inverse_mass * rolling->inverse_radius_a * doubled_impulse;
    b->rim += b->inverse_mass * rolling->inverse_radius_b * doubled_impulse;
}

// A contact with a gap is speculative: it lets the gap close within the substep, and no more. An overlap acts
// as a damped spring.
void KERNEL(sl_solve_band)(void *context, uint32_t block)
{
    const stepper *stepper = context;
    const band *band = running_band(stepper, block);
    f32x4 *velocities = stepper->velocities.at;
    const softness soft = stepper->softness;
    const float rate = 1 / stepper->substep_seconds;
    batch *batch = band->batches.at;
    for (uint32_t left = band->batches.count; left > 0; left--, batch++) {
        wide_body a = gather_bodies(velocities, batch->a), b = gather_bodies(velocities, batch->b);
        const i32x8 apart = less(splat(0), batch->separation);
        const f32x8 bias = choose(apart, batch->separation * rate,
                                  max8(batch->separation * soft.bias_rate, splat(-MAX_PUSH_SPEED)));
        const f32x8 mass = batch->mass * choose(apart, splat(1), splat(soft.mass_scale));
        const f32x8 softening = only(~apart, batch->normal_impulse * soft.impulse_scale);
        add_normal_impulse(batch, &a, &b, -mass * (along_normal(batch, &a, &b) + bias) - softening);
        scatter_bodies(velocities, batch->a, a);
        scatter_bodies(velocities, batch->b, b);
    }
    if (band->shapes.batches.count > 0)
        KERNEL(sl_solve_manifolds)(context, block);
}

static void relax(const stepper *stepper, const band *band)
{
    f32x4 *velocities = stepper->velocities.at;
    const f32x4 *position_deltas = stepper->position_deltas.at;
    rolling_batch *rolling = band->has_rolling ? band->rolling.at : NULL;
    const float rate = 1 / stepper->substep_seconds;
    batch *batch = band->batches.at;
    for (uint32_t left = band->batches.count; left > 0; left--, batch++) {
        const wide_body delta_a = gather_bodies(position_deltas, batch->a),
                        delta_b = gather_bodies(position_deltas, batch->b);
        batch->separation = batch->initial_separation + along_normal(batch, &delta_a, &delta_b);

        wide_body a = gather_bodies(velocities, batch->a), b = gather_bodies(velocities, batch->b);
        const f32x8 bias = max8(batch->separation, splat(0)) * rate;
        add_normal_impulse(batch, &a, &b, -batch->mass * (along_normal(batch, &a, &b) + bias));
        solve_friction(batch, &a, &b);
        if (rolling)
            solve_rolling(batch, rolling++, &a, &b);
        scatter_bodies(velocities, batch->a, a);
        scatter_bodies(velocities, batch->b, b);
    }
}

void KERNEL(sl_relax_band)(void *context, uint32_t block)
{
    const band *band = running_band(context, block);
    for (uint32_t i = 0; i < band->relax_iterations; i++)
        relax(context, band);
    if (band->shapes.batches.count > 0)
        KERNEL(sl_relax_manifolds)(context, block);
}
