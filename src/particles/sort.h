// Sorting the particles by the block of the grid that they are in.
#pragma once

#include "particles/fluid.h"

// Sorts the particles, drops the dead ones, sets each one's cell and lists the runs. Returns false if memory
// runs out.
bool sl_sort_particles(fluid *fluid);
