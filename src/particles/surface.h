// Finding the free surface: which cells are liquid, and how full they are.
#pragma once

#include "particles/fluid.h"

// Sets a block's liquid fractions from the volumes of the particles.
void KERNEL(sl_find_liquid_cells)(const fluid *fluid, block *block);

// Estimates the liquid fractions of the cells that bodies cover.
DECLARE_KERNEL(sl_estimate_covered_cells);

// Stores those estimates, once no job reads the old fractions.
DECLARE_KERNEL(sl_store_covered_cells);
