// The hierarchy of multigrid levels.
#pragma once

#include "particles/fluid.h"

// Chooses and links the blocks of every level, from the blocks of the grid that hold liquid. Returns false if
// memory runs out.
bool sl_build_levels(fluid *fluid);
