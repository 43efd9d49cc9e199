// The kernels of the pressure solve. Each block of a phase is MESH_BLOCKS_PER_JOB blocks of the mesh `level`.
#pragma once

#include "particles/fluid.h"

// On the finest mesh.
DECLARE_KERNEL(sl_assemble); // the equation, and the residual of the last step's pressure
DECLARE_KERNEL(
    sl_begin_cycle); // the first smoothing of a V-cycle, once bodies have had their say in the residual
DECLARE_KERNEL(sl_respond); // applies the equation to the cycle's result, and sums the products that CG needs
DECLARE_KERNEL(sl_descend); // one step of CG, and the first smoothing of the next cycle

// On any.
DECLARE_KERNEL(sl_coarsen);  // the equation, from the next finer mesh's
DECLARE_KERNEL(sl_restrict); // the residual, likewise, and the first smoothing
DECLARE_KERNEL(sl_smooth_down);
DECLARE_KERNEL(sl_smooth_up);
DECLARE_KERNEL(sl_finish_cycle); // the last smoothing, whose result it adds to the next finer mesh's guess

// A cycle's result is in this guess.
enum {
    RESULT = 1
};

// In a workspace's sums.
enum {
    SUM_RESIDUAL, // residual . result
    SUM_RESPONSE, // response . result
    SUM_CELLS
};
