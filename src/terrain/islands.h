// Removing small islands of ground.
#pragma once

#include "terrain/terrain.h"

// Removes the islands of fewer than `size` pixels that lie wholly in `inside`, a box within the world. Adds
// the number of pixels to `removed`.
silt_status sl_terrain_remove_islands(terrain *terrain, box inside, uint32_t size, uint32_t *removed);
