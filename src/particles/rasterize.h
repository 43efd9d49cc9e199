// Rasterising bodies into the solid fractions of the grid.
#pragma once

#include "particles/fluid.h"

// Sets the solid fractions of block `index`, and appends the bodies' boundaries in it to the workspace.
void KERNEL(sl_rasterize_bodies)(const fluid *fluid, workspace *space, uint32_t index);
