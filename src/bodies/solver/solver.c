// The kernels of the contact solver, which solve eight contacts at once.
#include "bodies/solver/solver.h"

#include "base/prefetch.h"
#include "bodies/shapes/manifolds.h"
#include "bodies/solver/stepper.h"
#include "bodies/solver/wide_body.h"

enum {
    PREFETCH_DISTANCE = 4 * sizeof(batch) // bytes; far enough ahead to hide a cache miss
};

// In px/s. Overlapping bodies are pushed apart no faster than this, so that a deep overlap does not explode.
static const float MAX_PUSH_SPEED = 40;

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

// Here and below, `extras` is null unless the band has them.
LANE_FUNCTION void add_normal_impulse(batch *batch, wide_body *a, wide_body *b, const batch_extras *extras,
                                      f32x8 change)
{
    f32x8 total = max8(batch->normal_impulse + change, splat(0));
    if (extras)
        total = min8(total, extras->max_impulse);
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

LANE_FUNCTION void solve_rolling(const batch *batch, batch_extras *extras, wide_body *a, wide_body *b)
{
    const f32x8 relative_spin = b->rim * extras->inverse_radius_b - a->rim * extras->inverse_radius_a;
    const f32x8 limit = extras->rolling_limit * batch->normal_impulse;
    const f32x8 total = clamp8(extras->rolling_impulse - relative_spin * extras->rolling_mass, -limit, limit);
    const f32x8 doubled_impulse = 2 * (total - extras->rolling_impulse);
    extras->rolling_impulse = total;
    a->rim -= a->inverse_mass * extras->inverse_radius_a * doubled_impulse;
    b->rim += b->inverse_mass * extras->inverse_radius_b * doubled_impulse;
}

// The sums of one batch form a long chain, which would leave the processor mostly idle. So two batches of one
// colour are solved together, stage by stage. This runs a stage for each of `count`, which is a constant.
// NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is declared
#define EACH_TWIN(i, count) _Pragma("GCC unroll 2") for (int i = 0; i < (count); i++)

// A contact with a gap is speculative: it lets the gap close within the substep, and no more. An overlap acts
// as a damped spring.
LANE_FUNCTION void push_apart(batch *batch, wide_body *a, wide_body *b, const batch_extras *extras,
                              softness soft, float rate)
{
    const i32x8 apart = less(splat(0), batch->separation);
    const f32x8 bias = choose(apart, batch->separation * rate,
                              max8(batch->separation * soft.bias_rate, splat(-MAX_PUSH_SPEED)));
    const f32x8 mass = batch->mass * choose(apart, splat(1), splat(soft.mass_scale));
    const f32x8 softening = only(~apart, batch->normal_impulse * soft.impulse_scale);
    add_normal_impulse(batch, a, b, extras, -mass * (along_normal(batch, a, b) + bias) - softening);
}

LANE_FUNCTION void gather_ends(const f32x4 *motions, const batch *batch, wide_body ends[2])
{
    ends[0] = gather_bodies(motions, &batch->a);
    ends[1] = gather_bodies(motions, &batch->b);
}

LANE_FUNCTION void scatter_ends(f32x4 *motions, const batch *batch, const wide_body ends[2])
{
    // Makes the compiler read the offsets again, which is faster than saving so many addresses on the stack.
    __asm__ volatile("" ::: "memory");
    scatter_bodies(motions, &batch->a, ends[0]);
    scatter_bodies(motions, &batch->b, ends[1]);
}

// What the batches of a band share.
typedef struct band_solver {
    f32x4 *velocities;
    const f32x4 *position_deltas;
    batch *batches;
    batch_extras *extras;
    uint32_t twins, count;
    softness softness;
    float rate; // substeps a second
} band_solver;

LANE_FUNCTION band_solver solver_of(const stepper *stepper, const band *band)
{
    return (band_solver){stepper->velocities.at,
                         stepper->position_deltas.at,
                         band->batches.at,
                         band->extras.at,
                         min_u(band->twins, band->batches.count),
                         band->batches.count,
                         stepper->softness,
                         1 / stepper->substep_seconds};
}

LANE_FUNCTION void solve_batches(const band_solver *solver, uint32_t first, int count, bool has_extras)
{
    batch *batches = &solver->batches[first];
    prefetch_run_beyond(batches, PREFETCH_DISTANCE, (size_t)count * sizeof *batches);
    wide_body ends[2][2];
    EACH_TWIN (i, count)
        gather_ends(solver->velocities, &batches[i], ends[i]);
    EACH_TWIN (i, count)
        push_apart(&batches[i], &ends[i][0], &ends[i][1], has_extras ? &solver->extras[first + i] : NULL,
                   solver->softness, solver->rate);
    EACH_TWIN (i, count)
        scatter_ends(solver->velocities, &batches[i], ends[i]);
}

LANE_FUNCTION void solve_all(band_solver solver, bool has_extras)
{
    for (uint32_t i = 0; i < solver.twins; i += 2)
        solve_batches(&solver, i, 2, has_extras);
    for (uint32_t i = solver.twins; i < solver.count; i++)
        solve_batches(&solver, i, 1, has_extras);
}

void KERNEL(sl_solve_band)(void *context, uint32_t block)
{
    const band *band = running_band(context, block);
    if (band->has_extras)
        solve_all(solver_of(context, band), true);
    else
        solve_all(solver_of(context, band), false);
    if (band->shapes.batches.count > 0)
        KERNEL(sl_solve_manifolds)(context, block);
}

LANE_FUNCTION void measure_separations(band_solver solver)
{
    for (uint32_t i = 0; i < solver.count; i++) {
        batch *batch = &solver.batches[i];
        prefetch_run_beyond(batch, 2 * (size_t)PREFETCH_DISTANCE, sizeof *batch);
        const wide_body apart = gather_differences(solver.position_deltas, &batch->a, &batch->b);
        batch->separation =
            batch->initial_separation + (apart.x * batch->normal_x + apart.y * batch->normal_y);
    }
}

LANE_FUNCTION void relax_batches(const band_solver *solver, uint32_t first, int count, bool has_extras)
{
    batch *batches = &solver->batches[first];
    wide_body ends[2][2];
    EACH_TWIN (i, count)
        gather_ends(solver->velocities, &batches[i], ends[i]);
    EACH_TWIN (i, count) {
        batch *batch = &batches[i];
        const f32x8 bias = max8(batch->separation, splat(0)) * solver->rate;
        add_normal_impulse(batch, &ends[i][0], &ends[i][1], has_extras ? &solver->extras[first + i] : NULL,
                           -batch->mass * (along_normal(batch, &ends[i][0], &ends[i][1]) + bias));
    }
    EACH_TWIN (i, count)
        solve_friction(&batches[i], &ends[i][0], &ends[i][1]);
    EACH_TWIN (i, count)
        if (has_extras)
            solve_rolling(&batches[i], &solver->extras[first + i], &ends[i][0], &ends[i][1]);
    EACH_TWIN (i, count)
        scatter_ends(solver->velocities, &batches[i], ends[i]);
}

LANE_FUNCTION void relax_all(band_solver solver, bool has_extras)
{
    for (uint32_t i = 0; i < solver.twins; i += 2)
        relax_batches(&solver, i, 2, has_extras);
    for (uint32_t i = solver.twins; i < solver.count; i++)
        relax_batches(&solver, i, 1, has_extras);
}

// Without optimisation, the two variants together would take most of a job's stack.
static void relax_plain(band_solver solver)
{
    relax_all(solver, false);
}

static void relax_with_extras(band_solver solver)
{
    relax_all(solver, true);
}

void KERNEL(sl_relax_band)(void *context, uint32_t block)
{
    const band *band = running_band(context, block);
    measure_separations(solver_of(context, band));
    for (uint32_t i = 0; i < band->relax_iterations; i++) {
        if (band->has_extras)
            relax_with_extras(solver_of(context, band));
        else
            relax_plain(solver_of(context, band));
    }
    if (band->shapes.batches.count > 0)
        KERNEL(sl_relax_manifolds)(context, block);
}
