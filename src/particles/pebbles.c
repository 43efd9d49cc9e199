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

// Finds the two pebbles that each of eight points is nearest to, by their squared distances over their
// squared radii.
LANE_FUNCTION void find_nearest(const pebbles *pebbles, vec8 points, uint32_t nearest[2][LANES])
{
    f32x8 first = splat(INFINITY), second = first;
    for (uint32_t i = 0; i < min_u(pebbles->list.count, INDEX_MASK); i++) {
        const pebble *pebble = &pebbles->list.at[i];
        const vec8 offset = {points.x - pebble->center.x, points.y - pebble->center.y};
        // Adding one keeps a rank from being a subnormal number.
        const f32x8 distance = dot8(offset, offset) * (1 / square(pebble->radius)) + 1;
        const f32x8 rank = (f32x8)(((i32x8)distance & ~INDEX_MASK) | (int32_t)i);
        second = min8(second, max8(first, rank));
        first = min8(first, rank);
    }
    // With only one pebble, the second has the index of infinity, which is 0.
    store8_i(nearest[0], (i32x8)first & INDEX_MASK);
    store8_i(nearest[1], (i32x8)second & INDEX_MASK);
}

// The half-plane that a pebble leaves to the end of a path.
typedef struct surface {
    vec8 normal;
    f32x8 depth; // px: how far the end lies behind it; negative if that is clear
    vec8 velocity;
} surface;

// The half-plane touches the pebble where the path enters it. If the path misses, it faces the path's end.
LANE_FUNCTION surface meet_pebbles(const pebbles *pebbles, const uint32_t indices[LANES], vec8 start,
                                   vec8 move)
{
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

void KERNEL(sl_avoid_pebbles)(const move_worker *worker, batch *batch)
{
    const pebbles *pebbles = &worker->space->pebbles;
    f32x8 furthest = splat(0);
    for (uint32_t group = 0; group < batch->group_count; group++) {
        move_lanes *moves = &batch->groups[group];
        const vec8 start = {to_float(moves->x - pebbles->origin.x * PARTICLE_ONE) * (1.0F / PARTICLE_ONE),
                            to_float(moves->y - pebbles->origin.y * PARTICLE_ONE) * (1.0F / PARTICLE_ONE)};
        vec8 move = {moves->move_x, moves->move_y}, velocity = {moves->velocity_x, moves->velocity_y};
        uint32_t nearest[2][LANES];
        find_nearest(pebbles, add_scaled8(start, move, splat(0.5F)), nearest);
        const surface surfaces[2] = {meet_pebbles(pebbles, nearest[0], start, move),
                                     meet_pebbles(pebbles, nearest[1], start, move)};
        f32x8 pushes[2];
        find_pushes(surfaces, pushes);
        for (int i = 0; i < 2; i++) {
            const surface *met = &surfaces[i];
            const f32x8 closing = dot8(add_scaled8(met->velocity, velocity, splat(-1)), met->normal);
            move = add_scaled8(move, met->normal, pushes[i]);
            velocity =
                add_scaled8(velocity, met->normal, only(is_positive(pushes[i]), max8(closing, splat(0))));
        }
        moves->move_x = move.x;
        moves->move_y = move.y;
        moves->velocity_x = velocity.x;
        moves->velocity_y = velocity.y;
        batch->by_pebble[group] = (uint8_t)lane_bits(less(-surfaces[0].depth, nearness(worker, moves)));
        furthest = max8(furthest, pushes[0] + pushes[1]);
    }
    batch->reach = box_grow(batch->reach, floor_i(largest_lane(furthest)) + 1);
}
