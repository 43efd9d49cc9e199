// Naming the liquid in each cell of the grid.
#pragma once

#include "particles/fluid.h"

// Sets a block's `materials` from its own particles.
void sl_name_cell_materials(const fluid *fluid, block *block);

// Returns the liquid in a wet cell of block `index`. It is never air.
uint32_t sl_wet_cell_material(const fluid *fluid, uint32_t index, uint32_t cell);
