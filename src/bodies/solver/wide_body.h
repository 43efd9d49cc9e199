// Eight solver bodies, as the kernels of the solver load and store them.
#pragma once

#include "base/lanes.h"

// The velocities, or the position deltas, of eight solver bodies. See solver_body.h.
typedef struct wide_body {
    f32x8 x, y, rim, inverse_mass;
} wide_body;

LANE_FUNCTION wide_body gather_bodies(const f32x4 *motions, const uint32_t indices[LANES])
{
    const quad lanes = gather_quad(motions, indices);
    return (wide_body){lanes.x, lanes.y, lanes.z, lanes.w};
}

LANE_FUNCTION void scatter_bodies(f32x4 *motions, const uint32_t indices[LANES], wide_body wide)
{
    scatter_quad(motions, indices, (quad){wide.x, wide.y, wide.rim, wide.inverse_mass});
}
