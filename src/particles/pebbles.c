#include "particles/pebbles.h"

#include "particles/candidates.h"
#include "particles/stencil.h"

#include <stddef.h>

enum {
    INDEX_BITS = 14, // the low bits of a rank hold the pebble's index, and further pebbles are left out
    INDEX_MASK = (1 << INDEX_BITS) - 1
};

// In px. A particle is put this far outside, so that rounding leaves it there.
static const float CLEARANCE = 0.02F;
// The least squared sine of the angle between two surfaces. It bounds how fast a closing gap squeezes a
// particle out.
static const float MIN_SQUARED_SINE = 0.1F;
// In px. A particle this close to a centre has no nearest way out, and leaves upward.
static const float MIN_DISTANCE = 1e-3F;

// It covers the bits of a rank that its index replaces.
static const float RANK_SLACK = 1.01F;

typedef struct vec8 {
    f32x8 x, y;
} vec8;

LANE_FUNCTION f32x8 dot8(vec8 a, vec8 b)
{
    return a.x * b.x + a.y * b.y;
}

LANE_FUNCTION vec8 add_scaled8(vec8 a, vec8 b, f32x8 factor)
{
    return (vec8){a.x + b.x * factor, a.y + b.y * factor};
}

// The two pebbles that each of eight paths is nearest to. A rank is one more than the squared distance over
// the squared radius, with the pebble's index in its low bits.
typedef struct nearest_pebbles {
    f32x8 ranks[2];
} nearest_pebbles;

LANE_FUNCTION vec8 start_of(const pebbles *pebbles, const move_lanes *moves)
{
    return (vec8){to_float(moves->x - pebbles->origin.x * PARTICLE_ONE) * (1.0F / PARTICLE_ONE),
                  to_float(moves->y - pebbles->origin.y * PARTICLE_ONE) * (1.0F / PARTICLE_ONE)};
}

// With only one pebble, the second rank is infinity, whose index is 0.
LANE_FUNCTION nearest_pebbles find_nearest(const pebbles *pebbles, const move_lanes *moves)
{
    const vec8 middle =
        add_scaled8(start_of(pebbles, moves), (vec8){moves->move_x, moves->move_y}, splat(0.5F));
    f32x8 first = splat(INFINITY), second = first;
    for (uint32_t i = 0; i < min_u(pebbles->list.count, INDEX_MASK); i++) {
        const pebble *pebble = &pebbles->list.at[i];
        const vec8 offset = {middle.x - pebble->center.x, middle.y - pebble->center.y};
        // Adding one keeps a rank from being a subnormal number.
        const f32x8 distance = dot8(offset, offset) * pebble->inverse_squared_radius + 1;
        const f32x8 rank = (f32x8)(((i32x8)distance & ~INDEX_MASK) | (int32_t)i);
        second = min8(second, max8(first, rank));
        first = min8(first, rank);
    }
    return (nearest_pebbles){{first, second}};
}

// What bounds the reach of all the pebbles.
typedef struct pebble_limits {
    float inverse_radius; // of the smallest
    float moved;          // px, of the fastest
} pebble_limits;

static pebble_limits find_limits(const pebbles *pebbles)
{
    float inverse_squared_radius = 0, moved = 0;
    for (const pebble *pebble = pebbles->list.at; pebble < ARRAY_END(pebbles->list); pebble++) {
        inverse_squared_radius = max_f(inverse_squared_radius, pebble->inverse_squared_radius);
        moved = max_f(moved, fabsf(pebble->moved.x) + fabsf(pebble->moved.y));
    }
    return (pebble_limits){sqrtf(inverse_squared_radius), moved};
}

// Returns a rank from which on no pebble comes within `margin` px of a path.
LANE_FUNCTION f32x8 least_distant_rank(pebble_limits limits, const move_lanes *moves, f32x8 margin)
{
    const f32x8 reach = (abs8(moves->move_x) + abs8(moves->move_y) + limits.moved) * 0.5F + margin;
    const f32x8 radii = 1 + reach * limits.inverse_radius;
    return (radii * radii + 1) * RANK_SLACK;
}

// The half-plane that a pebble leaves to the end of a path.
typedef struct surface {
    vec8 normal;
    f32x8 depth; // px: how far the end lies behind it; negative if that is clear
    vec8 velocity;
} surface;

// The half-plane touches the pebble where the path enters it. If the path misses, it faces the path's end.
LANE_FUNCTION surface meet_pebbles(const pebbles *pebbles, f32x8 ranks, vec8 start, vec8 move)
{
    uint32_t indices[LANES];
    store8_i(indices, (i32x8)ranks & INDEX_MASK);
    const void *records[LANES];
    for (int lane = 0; lane < LANES; lane++)
        records[lane] = &pebbles->list.at[indices[lane]];
    const quad place = gather_quad_at(records, offsetof(pebble, center)),
               motion = gather_quad_at(records, offsetof(pebble, moved));
    const vec8 moved = {motion.x, motion.y}, way = {move.x - moved.x, move.y - moved.y};
    const vec8 from = add_scaled8((vec8){start.x - place.x, start.y - place.y}, moved, splat(0.5F));
    const f32x8 radius = place.z, outside = max8(dot8(from, from) - radius * radius, splat(0));
    const f32x8 approach = -dot8(from, way), discriminant = approach * approach - dot8(way, way) * outside;
    const f32x8 divisor = approach + sqrt8(max8(discriminant, splat(0)));
    const i32x8 enters = is_positive(discriminant) & less(outside, divisor);
    const f32x8 fraction = only(is_positive(outside), choose(enters, ratio(outside, divisor), splat(1)));
    vec8 touch = add_scaled8(from, way, fraction);
    touch.y = choose(less(dot8(touch, touch), splat(square(MIN_DISTANCE))), splat(-1), touch.y);
    const f32x8 scale = 1 / sqrt8(dot8(touch, touch));
    const vec8 normal = {touch.x * scale, touch.y * scale};
    const f32x8 depth = radius - dot8(normal, add_scaled8(from, way, splat(1)));
    return (surface){normal, depth + only(is_positive(depth), splat(CLEARANCE)), {motion.z, motion.w}};
}

// Finds how far to move along each of two normals, so that the end of a path is in both half-planes.
LANE_FUNCTION void find_pushes(const surface surfaces[2], f32x8 pushes[2])
{
    const f32x8 cosine = dot8(surfaces[0].normal, surfaces[1].normal);
    // This is the first push at the corner where both meet. The next two lines are exact without a corner.
    const f32x8 at_corner =
        (surfaces[0].depth - cosine * surfaces[1].depth) / max8(1 - cosine * cosine, splat(MIN_SQUARED_SINE));
    pushes[1] = max8(surfaces[1].depth - cosine * max8(at_corner, splat(0)), splat(0));
    pushes[0] = max8(surfaces[0].depth - cosine * pushes[1], splat(0));
}

// Moves the ends of paths along a surface's normal, and takes away the velocity that runs into it.
LANE_FUNCTION void push_out(move_lanes *moves, const surface *met, f32x8 push)
{
    const vec8 relative = {met->velocity.x - moves->velocity_x, met->velocity.y - moves->velocity_y};
    const f32x8 closing = only(is_positive(push), max8(dot8(relative, met->normal), splat(0)));
    moves->move_x += met->normal.x * push;
    moves->move_y += met->normal.y * push;
    moves->velocity_x += met->normal.x * closing;
    moves->velocity_y += met->normal.y * closing;
}

void KERNEL(sl_avoid_pebbles)(const move_worker *worker, batch *batch)
{
    const pebbles *pebbles = &worker->space->pebbles;
    const pebble_limits limits = find_limits(pebbles);
    // The groups that come near a pebble are listed first, so that the work of several can overlap.
    nearest_pebbles nearest[BATCH_GROUPS];
    uint32_t near[BATCH_GROUPS], count = 0;
    for (uint32_t group = 0; group < batch->group_count; group++) {
        const move_lanes *moves = &batch->groups[group];
        nearest[group] = find_nearest(pebbles, moves);
        batch->by_pebble[group] = 0;
        near[count] = group;
        count += lane_bits(less(nearest[group].ranks[0],
                                least_distant_rank(limits, moves, nearness(worker, moves)))) != 0;
    }
    f32x8 furthest = splat(0);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t group = near[i];
        move_lanes *moves = &batch->groups[group];
        const vec8 start = start_of(pebbles, moves), move = {moves->move_x, moves->move_y};
        const surface surfaces[2] = {meet_pebbles(pebbles, nearest[group].ranks[0], start, move),
                                     meet_pebbles(pebbles, nearest[group].ranks[1], start, move)};
        f32x8 pushes[2];
        find_pushes(surfaces, pushes);
        push_out(moves, &surfaces[0], pushes[0]);
        push_out(moves, &surfaces[1], pushes[1]);
        batch->by_pebble[group] = (uint8_t)lane_bits(less(-surfaces[0].depth, nearness(worker, moves)));
        furthest = max8(furthest, pushes[0] + pushes[1]);
    }
    if (count > 0)
        batch->reach = box_grow(batch->reach, floor_i(largest_lane(furthest)) + 1);
}
