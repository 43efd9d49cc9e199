// The bodies' terms in the pressure equation.
//
// Pressure moves a body, and the body's motion moves liquid. Both are solved together, because a light body
// would be thrown out of the water if the pressure were applied to it only afterwards.
#pragma once

#include "particles/fluid.h"

// In px: the x of the centres of a row's cells, given the offset of the block's first cell.
LANE_FUNCTION f32x8 column_offsets(vec offset, float cell_width)
{
    return (f32x8){0, 1, 2, 3, 4, 5, 6, 7} * cell_width + offset.x;
}

// In cells: about how much of a body's outline lies in each cell of a row.
LANE_FUNCTION f32x8 boundary_length(boundary_row row)
{
    return abs8(row.outflow_x) + abs8(row.outflow_y);
}

// These are jobs of BODIES_PER_JOB bodies, whose context is the fluid.

// Cuts their boundaries down to the cells that are solved for, and finds their responses to the pressure that
// the solve starts from.
DECLARE_KERNEL(sl_respond_to_pressure);

// Finds their responses to the V-cycle's result z, and sums their terms of the dot product of A z and z.
DECLARE_KERNEL(sl_respond_to_result);

// Finds what the solved pressure and the liquid around them do to them.
DECLARE_KERNEL(sl_find_immersions);

// Adds the flow that those responses cause in block `index` of the grid, times `scale`, to a field.
void KERNEL(sl_add_response_flow)(const fluid *fluid, uint32_t index, float scale, field *flow);
