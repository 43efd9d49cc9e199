// Sweeping corners, and the centres of circles, through blocks of edges.
#include "bodies/shapes/crossing.h"

enum {
    MAX_LEGS = 64
};

// The rest are in px.
static const float CAUGHT_DEPTH =
    0.5F; // a corner that starts this much too deep is still kept from going deeper
static const float MAX_BULGE = 0.1F; // by which a corner's arc may leave its chord
static const float PATH_MARGIN = 1;  // an edge further than this from a path is not tested
static const float ROUNDING = 0.002F;

int32_t sl_leg_count(float turn, float radius)
{
    return 1 + (int32_t)min_f(fabsf(turn) * sqrtf(radius / (8 * MAX_BULGE)), MAX_LEGS - 1);
}

// How far a corner's path may be beyond an end of an edge, and still cross it.
static float end_slack(const edge_block *block, int32_t lane, int end, const corner *corner)
{
    // As with contacts, a corner that grazes a square one passes it, unless one of its sides lies along the
    // edge.
    const vec inward = vec_scale(vec_perp(block_normal(block, lane)), end ? -1 : 1);
    const bool lies_along =
        max_f(vec_dot(corner->sides[0], inward), vec_dot(corner->sides[1], inward)) > 0.5F;
    return block->square[end] >> lane & 1 && !lies_along ? -SWEEP_DEPTH : SWEEP_DEPTH;
}

// Keeps the earliest crossing of a path with a block's edges, in their frame.
static bool cross_block(const edge_block *block, const corner *start, vec end, float depth, crossing *first)
{
    const edge_offsets from = offsets_from(block, start->at), to = offsets_from(block, end);
    const f32x8 limit = min8(from.out, splat(-depth));
    const i32x8 in_front = less(splat(0), from.out) |
                           (less(splat(-depth - CAUGHT_DEPTH), from.out) & faces_corner(block, start));
    bool found = false;
    EACH_BIT (lane, lane_bits(in_front & less(to.out, limit - ROUNDING))) {
        const float time = (from.out[lane] - limit[lane]) / (from.out[lane] - to.out[lane]);
        const float along = from.along[lane] + time * (to.along[lane] - from.along[lane]);
        if (time >= first->time || along < -end_slack(block, lane, 0, start) ||
            along > block->length[lane] + end_slack(block, lane, 1, start))
            continue;
        *first = (crossing){time, limit[lane] - to.out[lane] + ROUNDING, block_normal(block, lane), {0, 0}};
        found = true;
    }
    return found;
}

// The crossing is timed where the circle's rim gets too deep.
static void cross_center(const leg *circle, const leg *edges, float sign, crossing *first)
{
    const vec start = world_to_local(&edges->poses[0], circle->poses[0].at),
              end = world_to_local(&edges->poses[1], circle->poses[1].at);
    const float limit = circle->collider->radius - SWEEP_DEPTH;
    for (uint32_t i = 0; i < edges->collider->block_count; i++) {
        const edge_block *block = &edges->collider->blocks[i];
        const edge_offsets from = offsets_from(block, start), to = offsets_from(block, end);
        EACH_BIT (lane, lane_bits(less(splat(0), from.out) & ~less(splat(0), to.out))) {
            const float closing = from.out[lane] - to.out[lane],
                        time = max_f(from.out[lane] - limit, 0) / closing;
            const float along =
                from.along[lane] + from.out[lane] / closing * (to.along[lane] - from.along[lane]);
            if (time < first->time && along >= -ROUNDING && along <= block->length[lane] + ROUNDING)
                *first =
                    (crossing){time, limit - to.out[lane],
                               vec_scale(vec_rotate(block_normal(block, lane), edges->poses[1].turn), sign),
                               circle->poses[1].at};
        }
    }
}

// Returns the convex corners of a block whose paths come near the box of some block of edges.
static uint32_t corners_near_edges(const edge_block *own, transform before, transform after,
                                   const collider *edges)
{
    const edge_ends start = turned_ends(own, before.turn), end = turned_ends(own, after.turn);
    const f32x8 xs[2] = {start.from_x + before.origin.x, end.from_x + after.origin.x},
                ys[2] = {start.from_y + before.origin.y, end.from_y + after.origin.y};
    const f32x8 left = min8(xs[0], xs[1]), right = max8(xs[0], xs[1]), top = min8(ys[0], ys[1]),
                bottom = max8(ys[0], ys[1]);
    f32x8 gap = splat(INFINITY);
    for (uint32_t i = 0; i < edges->block_count; i++) {
        const vec min = edges->blocks[i].min, max = edges->blocks[i].max;
        gap = min8(gap, max8(max8(left - max.x, min.x - right), max8(top - max.y, min.y - bottom)));
    }
    return own->convex[0] & lane_bits(less(gap, splat(PATH_MARGIN)));
}

// Sweeps the corners of one collider through the edges of another. `sign` is 1 if the edges are the second's.
static void cross_corners(const leg *corners, const leg *edges, float sign, float depth, crossing *first)
{
    if (collider_is_circle(corners->collider)) {
        cross_center(corners, edges, sign, first);
        return;
    }
    const transform before = transform_between(&corners->poses[0], &edges->poses[0]);
    const transform after = transform_between(&corners->poses[1], &edges->poses[1]);
    for (uint32_t i = 0; i < corners->collider->block_count; i++) {
        const edge_block *own = &corners->collider->blocks[i];
        EACH_BIT (lane, corners_near_edges(own, before, after, edges->collider)) {
            const corner start = transform_corner(before, own, lane);
            const vec end = transform_point(after, block_corner(own, lane));
            const vec min = vec_offset(vec_min(start.at, end), -PATH_MARGIN),
                      max = vec_offset(vec_max(start.at, end), PATH_MARGIN);
            for (uint32_t j = 0; j < edges->collider->block_count; j++) {
                const edge_block *block = &edges->collider->blocks[j];
                if (!block_meets(block, min, max) || !cross_block(block, &start, end, depth, first))
                    continue;
                first->normal = vec_scale(vec_rotate(first->normal, edges->poses[1].turn), sign);
                first->at = local_to_world(&corners->poses[1], block_corner(own, lane));
            }
        }
    }
}

crossing sl_first_crossing(const leg *first, const leg *second, float depth)
{
    crossing found = {.time = INFINITY};
    cross_corners(first, second, 1, depth, &found);
    cross_corners(second, first, -1, depth, &found);
    return found;
}
