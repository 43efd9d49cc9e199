// The kernels of the pressure solve. Each job works on LEVEL_BLOCKS_PER_JOB blocks of the fluid's current
// level. The first four run on the finest level only.
#pragma once

#include "jobs/jobs.h"

// Builds the matrix A, and the residual of the last step's pressure.
DECLARE_KERNEL(sl_assemble);

// Adds the bodies' responses to the residual, and takes the first smoothing step of the first V-cycle.
DECLARE_KERNEL(sl_begin_cycle);

// Multiplies the V-cycle's result z by A, and sums the dot products that conjugate gradients needs.
DECLARE_KERNEL(sl_multiply);

// Adds the bodies' responses to A z. Then takes one step of conjugate gradients, and the first smoothing step
// of the next V-cycle.
DECLARE_KERNEL(sl_update_solution);

// Builds a level's matrix from that of the next finer level, and counts its cells that are not shallow.
DECLARE_KERNEL(sl_coarsen);

// Restricts the residual of the next finer level, and takes the first smoothing step.
DECLARE_KERNEL(sl_restrict);

// Takes the second smoothing step on the way down the V-cycle.
DECLARE_KERNEL(sl_smooth_down);

// Takes the first smoothing step on the way up.
DECLARE_KERNEL(sl_smooth_up);

// Takes the last smoothing step, and prolongs the result to the next finer level.
DECLARE_KERNEL(sl_finish_cycle);
