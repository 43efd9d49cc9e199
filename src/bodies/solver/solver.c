// The substep: kernels.
#include "bodies/stepper.h"

// Overlaps are pushed apart no faster than this, in px/s.
static const float FASTEST_PUSH = 40;

// Warm starting applies the last substep's impulses again. With gravity, their sum is all that changed a
// body's velocity in that substep. So it is enough to repeat the change, and no contact has to be visited.
void KERNEL(sl_accelerate_band)(void *context, uint32_t block)
{
    const stepper *stepper = context;
    const index_array members = running_band(stepper, block)->members;
    f32x4 *velocities = stepper->velocities.at, *history = stepper->history.at;
    const bool first = stepper->first_substep;
    for (uint32_t i = 0; i < members.count; i++) {
        const uint32_t body = members.at[i];
        const f32x4 velocity = velocities[body];
        velocities[body] = velocity + (first ? history[body] : velocity - history[body]);
        history[body] = velocity;
    }
}

void KERNEL(sl_move_band)(void *context, uint32_t block)
{
    const stepper *stepper = context;
    const index_array members = running_band(stepper, block)->members;
    f32x4 *shifts = stepper->shifts.at;
    const f32x4 *velocities = stepper->velocities.at;
    const float seconds = stepper->substep_seconds;
    for (uint32_t i = 0; i < members.count; i++)
        shifts[members.at[i]] += velocities[members.at[i]] * seconds;
}

// In a quad of velocities, x and y are the centre's, z is the speed of the rim, and w is the inverse mass.

LANE_FUNCTION f32x8 along_normal(const batch *batch, const quad *a, const quad *b)
{
    return (b->x - a->x) * batch->normal_x + (b->y - a->y) * batch->normal_y;
}

LANE_FUNCTION void push_apart(quad *a, quad *b, f32x8 x, f32x8 y)
{
    a->x -= a->w * x, a->y -= a->w * y;
    b->x += b->w * x, b->y += b->w * y;
}

LANE_FUNCTION void add_normal_impulse(batch *batch, quad *a, quad *b, f32x8 wanted)
{
    const f32x8 total = max8(batch->normal_impulse + wanted, splat(0));
    const f32x8 impulse = total - batch->normal_impulse;
    batch->normal_impulse = total;
    push_apart(a, b, impulse * batch->normal_x, impulse * batch->normal_y);
}

// Along the tangent a uniform disc has a third of its mass, since it also turns.
LANE_FUNCTION void solve_friction(batch *batch, quad *a, quad *b)
{
    const f32x8 slip = (b->y - a->y) * batch->normal_x - (b->x - a->x) * batch->normal_y - (a->z + b->z);
    const f32x8 grip = batch->friction * batch->normal_impulse;
    const f32x8 total = clamp8(batch->tangent_impulse - slip * (batch->mass * (1.0F / 3)), -grip, grip);
    const f32x8 impulse = total - batch->tangent_impulse;
    batch->tangent_impulse = total;
    push_apart(a, b, -impulse * batch->normal_y, impulse * batch->normal_x);
    a->z -= a->w * (impulse + impulse);
    b->z -= b->w * (impulse + impulse);
}

LANE_FUNCTION void solve_rolling(const batch *batch, rolling_batch *rolling, quad *a, quad *b)
{
    const f32x8 turning = b->z * rolling->inverse_radius_b - a->z * rolling->inverse_radius_a;
    const f32x8 limit = rolling->limit * batch->normal_impulse;
    const f32x8 total = clamp8(rolling->impulse - turning * rolling->mass, -limit, limit);
    const f32x8 twice = 2 * (total - rolling->impulse);
    rolling->impulse = total;
    a->z -= a->w * rolling->inverse_radius_a * twice;
    b->z += b->w * rolling->inverse_radius_b * twice;
}

// A gap may close within the substep, and no more. An overlap is a damped spring.
void KERNEL(sl_solve_band)(void *context, uint32_t block)
{
    const stepper *stepper = context;
    const band *band = running_band(stepper, block);
    f32x4 *velocities = stepper->velocities.at;
    const softness soft = stepper->softness;
    const float rate = 1 / stepper->substep_seconds;
    batch *batch = band->batches.at;
    for (uint32_t left = band->batches.count; left > 0; left--, batch++) {
        quad a = gather_quad(velocities, batch->a), b = gather_quad(velocities, batch->b);
        const i32x8 apart = less(splat(0), batch->separation);
        const f32x8 bias = choose(apart, batch->separation * rate,
                                  max8(batch->separation * soft.bias_rate, splat(-FASTEST_PUSH)));
        const f32x8 mass = batch->mass * choose(apart, splat(1), splat(soft.mass_scale));
        const f32x8 give = only(~apart, batch->normal_impulse * soft.impulse_scale);
        add_normal_impulse(batch, &a, &b, -mass * (along_normal(batch, &a, &b) + bias) - give);
        scatter_quad(velocities, batch->a, a);
        scatter_quad(velocities, batch->b, b);
    }
}

void KERNEL(sl_relax_band)(void *context, uint32_t block)
{
    const stepper *stepper = context;
    const band *band = running_band(stepper, block);
    f32x4 *velocities = stepper->velocities.at;
    const f32x4 *shifts = stepper->shifts.at;
    rolling_batch *rolling = band->rolls ? band->rolling.at : NULL;
    const float rate = 1 / stepper->substep_seconds;
    batch *batch = band->batches.at;
    for (uint32_t left = band->batches.count; left > 0; left--, batch++) {
        const quad shift_a = gather_quad(shifts, batch->a), shift_b = gather_quad(shifts, batch->b);
        batch->separation = batch->first_separation + along_normal(batch, &shift_a, &shift_b);

        quad a = gather_quad(velocities, batch->a), b = gather_quad(velocities, batch->b);
        const f32x8 bias = max8(batch->separation, splat(0)) * rate;
        add_normal_impulse(batch, &a, &b, -batch->mass * (along_normal(batch, &a, &b) + bias));
        solve_friction(batch, &a, &b);
        if (rolling)
            solve_rolling(batch, rolling++, &a, &b);
        scatter_quad(velocities, batch->a, a);
        scatter_quad(velocities, batch->b, b);
    }
}
