// Parting a shape from another, or from the terrain, when they overlap too far for corners and edges to help.
#pragma once

#include "bodies/shapes/narrow_phase.h"

// If the two overlap deeply, this adds one point that pushes them apart, drops the points that would hold
// them together, and returns true. The first must be a shape. `seed` picks a direction if none is better.
bool sl_untangle(const collider *first, const collider *second, uint64_t seed, touch *found);
