// The kernels that rasterise a circle and sweep a particle against it. Pebbles have a sweep of their own,
// in particles/pebbles.c.
#include "coupling/disc_collider.h"

#include "jobs/kernel.h"
#include "particles/block.h"

// In cells squared: what the fading edge adds to a disc's squared radius.
static const float EDGE_AREA = 1.0F / 12;
// In cells squared. A smaller disc could fall between the points at which it is sampled.
static const float MIN_SQUARED_RADIUS = 0.5F;
// In cells: the least radius of a fixed disc, and how much sharper the edge of one under a cell is. A wall of
// such discs then closes every face that it passes within half a cell of, and little more.
static const float MIN_FIXED_RADIUS = 0.6F, FIXED_SHARPNESS = 3;

// In px. A particle is put this far outside, so that rounding leaves it there.
static const float CLEARANCE = 0.02F;

// A body's disc, measured in cells from a block's corner, with an edge that fades over 1 / sharpness cells.
typedef struct soft_disc {
    vec center;
    float radius, sharpness, opacity;
} soft_disc;

// A disc smaller than a cell is made wider. If pressure moves it, it is also made fainter, so that it keeps
// its area and its buoyancy. A fixed one stays opaque, so that a wall of them holds pressure.
static soft_disc soften(const collider *body, vec corner, float cell_width)
{
    const vec center = vec_scale(corner, -1 / cell_width);
    const float radius = body->extent / cell_width;
    if (body->fixed && radius < 1)
        return (soft_disc){center, max_f(radius, MIN_FIXED_RADIUS), FIXED_SHARPNESS, 1};
    const float core = max_f(square(radius) - EDGE_AREA, MIN_SQUARED_RADIUS);
    return (soft_disc){center, sqrtf(core), 1, min_f(square(radius) / (core + EDGE_AREA), 1)};
}

// Samples the disc at eight points that are one cell apart, from (x, y) rightward.
LANE_FUNCTION f32x8 sample(const soft_disc *disc, float x, float y)
{
    const f32x8 dx = (f32x8){0, 1, 2, 3, 4, 5, 6, 7} + (x - disc->center.x);
    const f32x8 depth = disc->radius - sqrt8(dx * dx + square(y - disc->center.y));
    return clamp8(depth * disc->sharpness + 0.5F, splat(0), splat(1)) * disc->opacity;
}

static span rasterize(const collider *body, vec corner, float cell_width, mask_row *rows)
{
    const soft_disc disc = soften(body, corner, cell_width);
    const float reach = disc.radius + 0.5F;
    const int32_t top = max_i(floor_i(disc.center.y - reach), 0),
                  end = min_i(floor_i(disc.center.y + reach) + 1, BLOCK);
    if (top >= end || disc.center.x + reach <= 0 || disc.center.x - reach >= BLOCK)
        return (span){0, 0};
    f32x8 above = sample(&disc, 0.5F, (float)top);
    for (int32_t y = top; y < end; y++) {
        const float middle = (float)y + 0.5F;
        const f32x8 below = sample(&disc, 0.5F, (float)y + 1);
        rows[y] = (mask_row){{[LEFT] = sample(&disc, 0, middle),
                              [RIGHT] = sample(&disc, 1, middle),
                              [UP] = above,
                              [DOWN] = below},
                             sample(&disc, 0.5F, middle)};
        above = below;
    }
    return (span){(uint32_t)top, (uint32_t)end};
}

static bool sweep(const collider *body, vec from, vec to, outline_hit *hit)
{
    const float radius = body->extent;
    const vec move = vec_sub(to, from);
    const float outside = vec_dot(from, from) - square(radius), approach = -vec_dot(from, move);
    hit->fraction = 0;
    if (outside > 0) {
        const float discriminant = square(approach) - vec_dot(move, move) * outside;
        if (approach <= 0 || discriminant <= 0)
            return false;
        hit->fraction = outside / (approach + sqrtf(discriminant));
        if (hit->fraction >= 1)
            return false;
    }
    hit->normal = vec_unit_or(vec_add_scaled(from, move, hit->fraction), (vec){0, -1});
    hit->depth = radius + CLEARANCE - vec_dot(hit->normal, to);
    return hit->depth > CLEARANCE;
}

static float distance(const collider *body, vec offset)
{
    return vec_length(offset) - body->extent;
}

const collider_geometry KERNEL(sl_disc_geometry) = {rasterize, sweep, distance};
