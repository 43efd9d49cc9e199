// The bodies' terms in the pressure equation.
//
// Pressure moves a body, and the body's motion moves liquid. Both are solved together, because a light body
// would be thrown out of the water if the pressure were applied to it only afterwards.
#pragma once

#include "particles/fluid.h"

// Groups the blocks' boundary patches by body. Returns false if memory runs out.
bool sl_list_coupled_bodies(fluid *fluid);

static inline uint32_t body_jobs(const fluid *fluid)
{
    return divide_up(fluid->coupled_bodies.count, BODIES_PER_JOB);
}

// These are jobs of BODIES_PER_JOB bodies, whose context is the fluid.

// Finds the bodies' responses to the pressure that the solve starts from.
void sl_respond_to_pressure(void *context, uint32_t job);

// Finds their responses to the V-cycle's result z, and sums their terms of the dot product of A z and z.
void sl_respond_to_result(void *context, uint32_t job);

// Finds what the solved pressure and the liquid around them do to them.
void sl_find_immersions(void *context, uint32_t job);

// Adds the flow that those responses cause in block `index` of the grid, times `scale`, to a field.
void sl_add_response_flow(const fluid *fluid, uint32_t index, float scale, field *flow);
