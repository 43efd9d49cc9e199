// The hierarchy of multigrid levels.
#pragma once

#include "particles/fluid.h"

// These choose the blocks of a level: first those of the grid that hold liquid, and then the parents
// of the coarsest level so far. They return false if memory runs out.
bool sl_build_finest_level(fluid *fluid);
bool sl_add_coarser_level(fluid *fluid);

// Sets the neighbours and the children of some blocks of the current level. The job that builds their matrix
// calls it.
void sl_link_level_blocks(const fluid *fluid, span own);
