// Finding which of a batch's particles may meet which bodies.
#pragma once

#include "particles/grid_to_particle.h"
#include "particles/particle_lanes.h"
#include "particles/worker.h"

LANE_FUNCTION i32x8 is_at_rest(const move_worker *worker, const move_lanes *moves)
{
    return less(moves->move_x * moves->move_x + moves->move_y * moves->move_y,
                splat(square(worker->rest_move)));
}

// Returns the particles that will have rested long enough after these moves. They settle on terrain or on a
// body within a cell of them.
LANE_FUNCTION i32x8 is_ready_to_settle(const move_worker *worker, const move_lanes *moves)
{
    return is_at_rest(worker, moves) &
           less_i(splat_i(worker->steps_to_settle - 2), tag_rest_steps(moves->tags));
}

// Returns how near a body must be, in px, to matter to a particle that does not touch it. One at rest may
// settle on the body, and any may be caught in a crack beside it.
LANE_FUNCTION f32x8 nearness(const move_worker *worker, const move_lanes *moves)
{
    return choose(is_at_rest(worker, moves), splat((float)worker->fluid->width), splat(1)) *
           (float)worker->fluid->settle;
}

// Sets a bit in `near` for each particle that may meet one of the worker's colliders.
void KERNEL(sl_screen_bodies)(const move_worker *worker, const batch *batch, uint8_t near[BATCH_GROUPS]);

// Finds the candidates among those colliders for up to eight particles, given their places in the batch.
void KERNEL(sl_find_candidates)(const move_worker *worker, const batch *batch, const uint16_t *places,
                                uint32_t count, candidate_masks candidates[LANES]);
