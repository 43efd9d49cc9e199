// Eight solver bodies, as the kernels of the solver load and store them.
#pragma once

#include "base/lanes.h"

// The velocities, or the position deltas, of eight solver bodies. See solver_body.h.
typedef struct wide_body {
    f32x8 x, y, rim, inverse_mass;
} wide_body;

// A batch names its bodies by their offsets in bytes, which spares the solver a shift for each load and
// store.
typedef struct body_offsets {
    uint32_t of[LANES];
} body_offsets;

LANE_FUNCTION void set_body_offsets(body_offsets *offsets, i32x8 indices)
{
    store8_i(offsets->of, indices * (int32_t)sizeof(f32x4));
}

LANE_FUNCTION f32x4 *motion_at(const f32x4 *motions, const body_offsets *bodies, int lane)
{
    return (f32x4 *)((const char *)motions + bodies->of[lane]);
}

LANE_FUNCTION f32x8 join_motions(const f32x4 *motions, const body_offsets *bodies, int lane)
{
    return join(*motion_at(motions, bodies, lane), *motion_at(motions, bodies, lane + 4));
}

LANE_FUNCTION wide_body gather_bodies(const f32x4 *motions, const body_offsets *bodies)
{
    const quad lanes =
        transpose_halves((quad){join_motions(motions, bodies, 0), join_motions(motions, bodies, 1),
                                join_motions(motions, bodies, 2), join_motions(motions, bodies, 3)});
    return (wide_body){lanes.x, lanes.y, lanes.z, lanes.w};
}

// Returns the motions of the bodies `to`, less those of the bodies `from`.
LANE_FUNCTION wide_body gather_differences(const f32x4 *motions, const body_offsets *from,
                                           const body_offsets *to)
{
    const quad lanes =
        transpose_halves((quad){join_motions(motions, to, 0) - join_motions(motions, from, 0),
                                join_motions(motions, to, 1) - join_motions(motions, from, 1),
                                join_motions(motions, to, 2) - join_motions(motions, from, 2),
                                join_motions(motions, to, 3) - join_motions(motions, from, 3)});
    return (wide_body){lanes.x, lanes.y, lanes.z, lanes.w};
}

LANE_FUNCTION void split_motions(f32x4 *motions, const body_offsets *bodies, int lane, f32x8 both)
{
    *motion_at(motions, bodies, lane) = low_half(both);
    *motion_at(motions, bodies, lane + 4) = high_half(both);
}

LANE_FUNCTION void scatter_bodies(f32x4 *motions, const body_offsets *bodies, wide_body wide)
{
    const quad rows = transpose_halves((quad){wide.x, wide.y, wide.rim, wide.inverse_mass});
    split_motions(motions, bodies, 0, rows.x);
    split_motions(motions, bodies, 1, rows.y);
    split_motions(motions, bodies, 2, rows.z);
    split_motions(motions, bodies, 3, rows.w);
}

LANE_FUNCTION void add_to_bodies(f32x4 *motions, const body_offsets *bodies, wide_body change)
{
    const quad rows = transpose_halves((quad){change.x, change.y, change.rim, change.inverse_mass});
    const quad sums = {join_motions(motions, bodies, 0) + rows.x, join_motions(motions, bodies, 1) + rows.y,
                       join_motions(motions, bodies, 2) + rows.z, join_motions(motions, bodies, 3) + rows.w};
    split_motions(motions, bodies, 0, sums.x);
    split_motions(motions, bodies, 1, sums.y);
    split_motions(motions, bodies, 2, sums.z);
    split_motions(motions, bodies, 3, sums.w);
}
