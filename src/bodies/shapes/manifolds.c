// The kernels that solve the contacts of shapes, eight manifolds at once.
//
// They follow the circles' solver, with two differences. A contact has lever arms, so pushing also turns. And
// the two points of a manifold are solved exactly, as one 2x2 problem, which keeps a stack from rocking.
#include "bodies/shapes/manifolds.h"

#include "bodies/solver/stepper.h"
#include "bodies/solver/wide_body.h"

enum {
    COLORS = 32,          // the bits in a body's mask; a manifold that fits no colour gets a batch to itself
    MAX_RELAX_ROUNDS = 8, // for one batch in one substep
    QUADS_PER_MANIFOLD = sizeof(manifold) / sizeof(f32x4),
    QUADS_PER_POINT = sizeof(manifold_point) / sizeof(f32x4),
    SURFACE_QUAD = offsetof(manifold, tangent_impulses) / sizeof(f32x4),
    ROLLING_QUAD = offsetof(manifold, inverse_radius_a) / sizeof(f32x4)
};

// In cycles per substep, for the two bodies' reduced mass. At the circles' stiffness a pyramid of boxes
// shakes apart, and at much less a tower falls. A contact with the ground can be as stiff as any.
static const float BODY_STIFFNESS = 1.0F / 6;
static const float DAMPING_RATIO = 5;

// Each of two points takes back this fraction of its slip at once. With more, a tall stack keeps swaying.
static const float SHARED_FRICTION = 0.35F;

// In px/s. Friction at a corner turns the body, which undoes some of what the normal impulse did. So a batch
// is relaxed again while friction changes a speed by more than this. Otherwise a box that lands on a corner
// would hop and tumble.
static const float CONVERGED_SLIP = 4;

// In px/s. Overlapping bodies are pushed apart no faster than this.
static const float MAX_PUSH_SPEED = 40;

// Two points that act almost alike are coupled by no more than this fraction, so that their problem has one
// solution.
static const float MAX_COUPLING = 0.995F;

LANE_FUNCTION f32x8 along_normal(const point_batch *point, const wide_body *a, const wide_body *b)
{
    return ((b->x - a->x) * point->normal_x + (b->y - a->y) * point->normal_y) +
           (b->rim * point->lever_b - a->rim * point->lever_a);
}

LANE_FUNCTION f32x8 along_tangent(const point_batch *point, const wide_body *a, const wide_body *b)
{
    return ((b->y - a->y) * point->normal_x - (b->x - a->x) * point->normal_y) +
           (b->rim * point->tangent_lever_b - a->rim * point->tangent_lever_a);
}

// A rim responds twice as much as its centre.
LANE_FUNCTION void apply_impulse(wide_body *a, wide_body *b, f32x8 x, f32x8 y, f32x8 on_rim_a, f32x8 on_rim_b)
{
    a->x -= a->inverse_mass * x;
    a->y -= a->inverse_mass * y;
    a->rim -= (a->inverse_mass + a->inverse_mass) * on_rim_a;
    b->x += b->inverse_mass * x;
    b->y += b->inverse_mass * y;
    b->rim += (b->inverse_mass + b->inverse_mass) * on_rim_b;
}

// A number for each of a manifold's points.
typedef struct both {
    f32x8 first, second;
} both;

LANE_FUNCTION void apply_normal_impulses(const manifold_batch *batch, wide_body *a, wide_body *b,
                                         both impulses)
{
    const point_batch *p = &batch->points[0], *q = &batch->points[1];
    apply_impulse(a, b, impulses.first * p->normal_x + impulses.second * q->normal_x,
                  impulses.first * p->normal_y + impulses.second * q->normal_y,
                  impulses.first * p->lever_a + impulses.second * q->lever_a,
                  impulses.first * p->lever_b + impulses.second * q->lever_b);
}

LANE_FUNCTION void apply_tangent_impulses(const manifold_batch *batch, wide_body *a, wide_body *b,
                                          both impulses)
{
    const point_batch *p = &batch->points[0], *q = &batch->points[1];
    apply_impulse(a, b, -(impulses.first * p->normal_y + impulses.second * q->normal_y),
                  impulses.first * p->normal_x + impulses.second * q->normal_x,
                  impulses.first * p->tangent_lever_a + impulses.second * q->tangent_lever_a,
                  impulses.first * p->tangent_lever_b + impulses.second * q->tangent_lever_b);
}

LANE_FUNCTION void apply_rolling_impulse(const manifold_batch *batch, wide_body *a, wide_body *b,
                                         f32x8 impulse)
{
    a->rim -= 2 * a->inverse_mass * batch->inverse_radius_a * impulse;
    b->rim += 2 * b->inverse_mass * batch->inverse_radius_b * impulse;
}

// Returns the changes to the impulses `old` after which no impulse is negative or over `max`, no point
// closes, and only a point at rest pushes. `speeds` are those at which the points part now. Clamping the
// first of the unconstrained solution, and then solving each point once, is exact for two points.
LANE_FUNCTION both solve_block(both speeds, both old, both responses, f32x8 coupling, f32x8 max)
{
    // The divisions do not have to wait for the speeds.
    const f32x8 joint_mass = 1 / (responses.first * responses.second - coupling * coupling);
    const both masses = {-1 / responses.first, -1 / responses.second};
    const f32x8 guess = clamp8((coupling * speeds.second - responses.second * speeds.first) * joint_mass,
                               -old.first, max - old.first);
    const f32x8 second =
        clamp8((speeds.second + coupling * guess) * masses.second, -old.second, max - old.second);
    return (both){clamp8((speeds.first + coupling * second) * masses.first, -old.first, max - old.first),
                  second};
}

LANE_FUNCTION void solve_normals(manifold_batch *batch, wide_body *a, wide_body *b, both biases,
                                 both compliances)
{
    point_batch *p = &batch->points[0], *q = &batch->points[1];
    const both old = {p->normal_impulse, q->normal_impulse};
    const both speeds = {along_normal(p, a, b) + (biases.first + compliances.first * old.first),
                         along_normal(q, a, b) + (biases.second + compliances.second * old.second)};
    const both change =
        solve_block(speeds, old, (both){p->response + compliances.first, q->response + compliances.second},
                    batch->coupling, batch->max_impulse);
    p->normal_impulse = old.first + change.first;
    q->normal_impulse = old.second + change.second;
    p->peak_impulse = max8(p->peak_impulse, p->normal_impulse);
    q->peak_impulse = max8(q->peak_impulse, q->normal_impulse);
    apply_normal_impulses(batch, a, b, change);
}

// Preparing

// Colours the manifolds and gives each a lane. Those with the ground take the last colours, so that the
// ground has the last word. Returns the number of batches.
static uint32_t color_manifolds(const stepper *stepper, band *band)
{
    uint32_t *colors = stepper->colors.at, counts[COLORS + 1] = {0};
    manifold *const first = band->shapes.manifolds.at, *const end = first + band->shapes.manifolds.count;
    for (manifold *each = first; each < end; each++) {
        const uint32_t unused = ~(colors[each->a] | colors[each->b]);
        const int32_t color = !unused                   ? COLORS
                              : each->b == band->ground ? highest_bit(unused)
                                                        : lowest_bit(unused);
        colors[each->a] |= (uint32_t)bit(color);
        colors[each->b] |= (uint32_t)bit(color);
        colors[band->ground] = 0;
        each->color = (uint8_t)color;
        counts[color]++;
    }
    uint32_t next_lane[COLORS + 1], batches = 0;
    for (int color = 0; color <= COLORS; color++) {
        next_lane[color] = batches * LANES;
        batches += color < COLORS ? divide_up(counts[color], LANES) : counts[color];
    }
    for (manifold *each = first; each < end; each++) {
        colors[each->a] = colors[each->b] = 0;
        each->lane = next_lane[each->color];
        next_lane[each->color] += each->color < COLORS ? 1 : LANES;
    }
    return batches;
}

LANE_FUNCTION void pack_point(point_batch *point, const f32x4 *quads, const uint32_t indices[LANES],
                              const wide_body *a, const wide_body *b)
{
    const quad plane = gather_quad(quads, indices), arms = gather_quad(quads + 1, indices);
    const f32x8 arm_a_x = arms.x, arm_a_y = arms.y, arm_b_x = arms.z, arm_b_y = arms.w;
    point->normal_x = plane.x;
    point->normal_y = plane.y;
    point->separation = point->initial_separation = plane.z;
    point->normal_impulse = plane.w;
    point->lever_a = arm_a_x * point->normal_y - arm_a_y * point->normal_x;
    point->lever_b = arm_b_x * point->normal_y - arm_b_y * point->normal_x;
    point->tangent_lever_a = arm_a_x * point->normal_x + arm_a_y * point->normal_y;
    point->tangent_lever_b = arm_b_x * point->normal_x + arm_b_y * point->normal_y;
    // A lane that is not used has no mass at either end, but must still be divided by.
    const f32x8 unused = only(~less(splat(0), a->inverse_mass + b->inverse_mass), splat(1));
    point->response = unused + a->inverse_mass * (1 + 2 * point->lever_a * point->lever_a) +
                      b->inverse_mass * (1 + 2 * point->lever_b * point->lever_b);
    point->tangent_mass =
        1 / (unused + a->inverse_mass * (1 + 2 * point->tangent_lever_a * point->tangent_lever_a) +
             b->inverse_mass * (1 + 2 * point->tangent_lever_b * point->tangent_lever_b));
    point->peak_impulse = splat(0);
    point->closing = -along_normal(point, a, b);
}

LANE_FUNCTION void warm_start(const stepper *stepper, const manifold_batch *batch, f32x8 inverse_mass_a,
                              f32x8 inverse_mass_b)
{
    f32x4 *warm_starts = stepper->warm_starts.at;
    wide_body a = gather_bodies(warm_starts, &batch->a), b = gather_bodies(warm_starts, &batch->b);
    a.inverse_mass = inverse_mass_a;
    b.inverse_mass = inverse_mass_b;
    apply_normal_impulses(batch, &a, &b,
                          (both){batch->points[0].normal_impulse, batch->points[1].normal_impulse});
    apply_tangent_impulses(batch, &a, &b,
                           (both){batch->points[0].tangent_impulse, batch->points[1].tangent_impulse});
    apply_rolling_impulse(batch, &a, &b, batch->rolling_impulse);
    a.inverse_mass = b.inverse_mass = splat(0);
    scatter_bodies(warm_starts, &batch->a, a);
    scatter_bodies(warm_starts, &batch->b, b);
}

LANE_FUNCTION void pack_batch(const stepper *stepper, const manifold *manifolds, const uint32_t lanes[LANES],
                              const softness springs[2], manifold_batch *batch)
{
    uint32_t indices[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        batch->a.of[lane] = manifolds[lanes[lane]].a * (uint32_t)sizeof(f32x4);
        batch->b.of[lane] = manifolds[lanes[lane]].b * (uint32_t)sizeof(f32x4);
        batch->max_impulse[lane] = manifolds[lanes[lane]].max_impulse;
        indices[lane] = lanes[lane] * QUADS_PER_MANIFOLD;
    }
    const f32x4 *quads = (const f32x4 *)manifolds;
    const wide_body a = gather_bodies(stepper->velocities.at, &batch->a),
                    b = gather_bodies(stepper->velocities.at, &batch->b);
    point_batch *p = &batch->points[0], *q = &batch->points[1];
    pack_point(p, quads, indices, &a, &b);
    pack_point(q, quads + QUADS_PER_POINT, indices, &a, &b);
    const quad surface = gather_quad(quads + SURFACE_QUAD, indices),
               rolling = gather_quad(quads + ROLLING_QUAD, indices);
    p->tangent_impulse = surface.x;
    q->tangent_impulse = surface.y;
    const f32x8 share =
        choose(less(splat(0), abs8(q->normal_x) + abs8(q->normal_y)), splat(SHARED_FRICTION), splat(1));
    p->tangent_mass *= share;
    q->tangent_mass *= share;
    batch->friction = surface.z;
    batch->restitution = surface.w;
    batch->inverse_radius_a = rolling.x;
    batch->inverse_radius_b = rolling.y;
    batch->rolling_limit = rolling.z;
    batch->rolling_impulse = rolling.w;

    const f32x8 inverse_mass = a.inverse_mass + b.inverse_mass,
                limit = MAX_COUPLING * sqrt8(p->response * q->response);
    batch->coupling =
        clamp8(inverse_mass * (p->normal_x * q->normal_x + p->normal_y * q->normal_y) +
                   2 * (a.inverse_mass * p->lever_a * q->lever_a + b.inverse_mass * p->lever_b * q->lever_b),
               -limit, limit);
    const i32x8 both_move = less(splat(0), min8(a.inverse_mass, b.inverse_mass));
    batch->compliance =
        inverse_mass * choose(both_move, splat(springs[0].impulse_scale / springs[0].mass_scale),
                              splat(springs[1].impulse_scale / springs[1].mass_scale));
    batch->bias_rate = choose(both_move, splat(springs[0].bias_rate), splat(springs[1].bias_rate));
    warm_start(stepper, batch, a.inverse_mass, b.inverse_mass);
}

void KERNEL(sl_prepare_manifolds)(void *context, uint32_t block)
{
    const stepper *stepper = context;
    band *band = running_band(stepper, block);
    shape_workspace *workspace = &band->shapes;
    const uint32_t batches = color_manifolds(stepper, band), spare = workspace->manifolds.count;
    if (!ARRAY_RESERVE(stepper->bodies->heap, workspace->lanes, batches * LANES) ||
        !ARRAY_RESIZE(stepper->bodies->heap, workspace->batches, batches))
        return;
    workspace->manifolds.at[spare] = (manifold){.a = band->ground, .b = band->ground};
    for (uint32_t lane = 0; lane < batches * LANES; lane++)
        workspace->lanes.at[lane] = spare;
    for (uint32_t i = 0; i < spare; i++)
        workspace->lanes.at[workspace->manifolds.at[i].lane] = i;
    const softness springs[2] = {make_softness(BODY_STIFFNESS, DAMPING_RATIO, stepper->substep_seconds),
                                 make_softness(STIFFEST_SPRING, DAMPING_RATIO, stepper->substep_seconds)};
    for (uint32_t i = 0; i < batches; i++)
        pack_batch(stepper, workspace->manifolds.at, &workspace->lanes.at[(size_t)i * LANES], springs,
                   &workspace->batches.at[i]);
}

// Solving

// A point with a gap is speculative: it lets the gap close within the substep, and no more. An overlap acts
// as a damped spring.
void KERNEL(sl_solve_manifolds)(void *context, uint32_t block)
{
    const stepper *stepper = context;
    const shape_workspace *workspace = &running_band(stepper, block)->shapes;
    f32x4 *velocities = stepper->velocities.at;
    const float rate = 1 / stepper->substep_seconds;
    manifold_batch *batch = workspace->batches.at;
    for (uint32_t left = workspace->batches.count; left > 0; left--, batch++) {
        f32x8 biases[2], compliances[2];
        for (int i = 0; i < 2; i++) {
            const f32x8 separation = batch->points[i].separation;
            const i32x8 apart = less(splat(0), separation);
            biases[i] =
                choose(apart, separation * rate, max8(separation * batch->bias_rate, splat(-MAX_PUSH_SPEED)));
            compliances[i] = only(~apart, batch->compliance);
        }
        wide_body a = gather_bodies(velocities, &batch->a), b = gather_bodies(velocities, &batch->b);
        solve_normals(batch, &a, &b, (both){biases[0], biases[1]}, (both){compliances[0], compliances[1]});
        scatter_bodies(velocities, &batch->a, a);
        scatter_bodies(velocities, &batch->b, b);
    }
}

// Returns the change of a point's impulse.
LANE_FUNCTION f32x8 solve_friction(point_batch *point, f32x8 friction, const wide_body *a, const wide_body *b)
{
    const f32x8 limit = friction * point->normal_impulse, old = point->tangent_impulse;
    point->tangent_impulse = clamp8(old - along_tangent(point, a, b) * point->tangent_mass, -limit, limit);
    return point->tangent_impulse - old;
}

// Solves the friction of both points. Returns false if that has changed some speed by much.
LANE_FUNCTION bool solve_tangents(manifold_batch *batch, wide_body *a, wide_body *b)
{
    point_batch *p = &batch->points[0], *q = &batch->points[1];
    const f32x8 first = solve_friction(p, batch->friction, a, b),
                second = solve_friction(q, batch->friction, a, b);
    apply_tangent_impulses(batch, a, b, (both){first, second});
    return !lane_bits(less(p->tangent_mass * CONVERGED_SLIP, abs8(first)) |
                      less(q->tangent_mass * CONVERGED_SLIP, abs8(second)));
}

LANE_FUNCTION void solve_rolling(manifold_batch *batch, wide_body *a, wide_body *b)
{
    const f32x8 response = 2 * (a->inverse_mass * batch->inverse_radius_a * batch->inverse_radius_a +
                                b->inverse_mass * batch->inverse_radius_b * batch->inverse_radius_b);
    const f32x8 spin = b->rim * batch->inverse_radius_b - a->rim * batch->inverse_radius_a;
    const f32x8 limit =
        batch->rolling_limit * (batch->points[0].normal_impulse + batch->points[1].normal_impulse);
    const f32x8 change = spin / choose(less(splat(0), response), response, splat(1));
    const f32x8 total = clamp8(batch->rolling_impulse - change, -limit, limit);
    apply_rolling_impulse(batch, a, b, total - batch->rolling_impulse);
    batch->rolling_impulse = total;
}

void KERNEL(sl_relax_manifolds)(void *context, uint32_t block)
{
    const stepper *stepper = context;
    const shape_workspace *workspace = &running_band(stepper, block)->shapes;
    f32x4 *velocities = stepper->velocities.at;
    const f32x4 *position_deltas = stepper->position_deltas.at;
    const float rate = 1 / stepper->substep_seconds;
    manifold_batch *batch = workspace->batches.at;
    for (uint32_t left = workspace->batches.count; left > 0; left--, batch++) {
        const wide_body delta_a = gather_bodies(position_deltas, &batch->a),
                        delta_b = gather_bodies(position_deltas, &batch->b);
        f32x8 biases[2];
        for (int i = 0; i < 2; i++) {
            point_batch *point = &batch->points[i];
            point->separation = point->initial_separation + along_normal(point, &delta_a, &delta_b);
            biases[i] = max8(point->separation, splat(0)) * rate;
        }
        wide_body a = gather_bodies(velocities, &batch->a), b = gather_bodies(velocities, &batch->b);
        for (int round = 0; round < MAX_RELAX_ROUNDS; round++) {
            solve_normals(batch, &a, &b, (both){biases[0], biases[1]}, (both){splat(0), splat(0)});
            if (solve_tangents(batch, &a, &b))
                break;
        }
        if (workspace->has_rolling)
            solve_rolling(batch, &a, &b);
        scatter_bodies(velocities, &batch->a, a);
        scatter_bodies(velocities, &batch->b, b);
    }
}

void KERNEL(sl_bounce_manifolds)(void *context, uint32_t block)
{
    const stepper *stepper = context;
    const shape_workspace *workspace = &running_band(stepper, block)->shapes;
    f32x4 *velocities = stepper->velocities.at;
    manifold_batch *batch = workspace->batches.at;
    for (uint32_t left = workspace->has_restitution ? workspace->batches.count : 0; left > 0;
         left--, batch++) {
        wide_body a = gather_bodies(velocities, &batch->a), b = gather_bodies(velocities, &batch->b);
        f32x8 speeds[2];
        for (int i = 0; i < 2; i++) {
            const point_batch *point = &batch->points[i];
            const i32x8 bounces = less(splat(stepper->bounce_threshold), point->closing) &
                                  less(splat(0), min8(point->peak_impulse, batch->restitution));
            speeds[i] = choose(bounces, along_normal(point, &a, &b) - batch->restitution * point->closing,
                               splat(SILT_MAX_SPEED));
        }
        const both responses = {batch->points[0].response, batch->points[1].response};
        apply_normal_impulses(batch, &a, &b,
                              solve_block((both){speeds[0], speeds[1]}, (both){splat(0), splat(0)}, responses,
                                          batch->coupling, batch->max_impulse));
        scatter_bodies(velocities, &batch->a, a);
        scatter_bodies(velocities, &batch->b, b);
    }
}
