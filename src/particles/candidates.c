// The kernels that test particles' paths against the bounding circles of bodies. A tight test picks the few
// particles that may meet a body. Only those, and the ones near terrain, get the looser masks of candidates.
#include "particles/candidates.h"

// In px. It covers the rounding of positions.
static const float ROUNDING_MARGIN = 0.01F;

// The paths of eight particles, by their middles in px from the corner of the batch's reach.
typedef struct path_lanes {
    f32x8 middle_x, middle_y, move_x, move_y;
    f32x8 margin; // px: how near a body must be to matter
} path_lanes;

LANE_FUNCTION f32x8 middle_of_move(i32x8 from, f32x8 move, int32_t corner)
{
    return to_float(from - corner * PARTICLE_ONE) * (1.0F / PARTICLE_ONE) + move * 0.5F;
}

// Particles mostly move along with the bodies among them, so this takes each path as the body sees it. Its
// squared distance from the centre is at least that of its middle, less the product of the middle and the
// move.
LANE_FUNCTION i32x8 may_meet(const path_lanes *paths, vec middle, vec moved, float extent)
{
    const f32x8 x = paths->middle_x - middle.x, y = paths->middle_y - middle.y;
    const f32x8 along = x * (paths->move_x - moved.x) + y * (paths->move_y - moved.y);
    const f32x8 reach = paths->margin + extent;
    return less(x * x + y * y - abs8(along), reach * reach);
}

void KERNEL(sl_screen_bodies)(const move_worker *worker, const batch *batch, uint8_t near[BATCH_GROUPS])
{
    const colliders *bodies = &worker->space->colliders;
    const cell corner = {batch->reach.x0, batch->reach.y0};
    path_lanes paths[BATCH_GROUPS];
    i32x8 meeting[BATCH_GROUPS];
    for (uint32_t group = 0; group < batch->group_count; group++) {
        const move_lanes *moves = &batch->groups[group];
        paths[group] =
            (path_lanes){middle_of_move(moves->x, moves->move_x, corner.x),
                         middle_of_move(moves->y, moves->move_y, corner.y), moves->move_x, moves->move_y,
                         choose(is_ready_to_settle(worker, moves), splat((float)worker->fluid->width),
                                splat(ROUNDING_MARGIN))};
        meeting[group] = splat_i(0);
    }
    for (const collider *body = bodies->at; body < ARRAY_END(*bodies); body++) {
        const vec moved = body->moved,
                  middle = vec_add_scaled(position_sub(body->at, pixel_corner(corner)), moved, -0.5F);
        const float extent = body->extent;
        for (uint32_t group = 0; group < batch->group_count; group++)
            meeting[group] |= may_meet(&paths[group], middle, moved, extent);
    }
    for (uint32_t group = 0; group < batch->group_count; group++)
        near[group] |= (uint8_t)lane_bits(meeting[group]);
}

// A particle has no candidates unless some body comes within its margin.
void KERNEL(sl_find_candidates)(const move_worker *worker, const batch *batch, const uint16_t *places,
                                uint32_t count, candidate_masks candidates[LANES])
{
    move_lanes moves;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < LANES; i++) {
        const uint32_t place = places[min_u(i, count - 1)], lane = place % LANES;
        const move_lanes *own = &batch->groups[place / LANES];
        moves.x[i] = own->x[lane];
        moves.y[i] = own->y[lane];
        moves.move_x[i] = own->move_x[lane];
        moves.move_y[i] = own->move_y[lane];
    }
    const cell corner = {batch->reach.x0, batch->reach.y0};
    const f32x8 x = middle_of_move(moves.x, moves.move_x, corner.x),
                y = middle_of_move(moves.y, moves.move_y, corner.y);
    const f32x8 half_length = sqrt8(moves.move_x * moves.move_x + moves.move_y * moves.move_y) * 0.5F;
    const f32x8 margin = nearness(worker, &moves);
    const f32x8 outer_margin = max8(margin, splat(CANDIDATE_MARGIN));
    const colliders *bodies = &worker->space->colliders;
    i32x8 touching = {0}, all = {0}, close = {0};
    for (uint32_t i = 0; i < bodies->count; i++) {
        const collider *body = &bodies->at[i];
        const vec center = position_sub(body->at, pixel_corner(corner));
        const f32x8 dx = x - center.x, dy = y - center.y, squared = dx * dx + dy * dy;
        const f32x8 reach = half_length + (body->extent + fabsf(body->moved.x) + fabsf(body->moved.y));
        const i32x8 own_bit = splat_i((int32_t)(1U << i % CANDIDATE_BITS));
        touching |= less(squared, (reach + margin) * (reach + margin));
        all |= less(squared, (reach + outer_margin) * (reach + outer_margin)) & own_bit;
        close |= less(squared, (reach + CLOSE_MARGIN) * (reach + CLOSE_MARGIN)) & own_bit;
    }
    for (int lane = 0; lane < LANES; lane++)
        candidates[lane] = (candidate_masks){(uint32_t)(touching[lane] & all[lane]), (uint32_t)close[lane]};
}
