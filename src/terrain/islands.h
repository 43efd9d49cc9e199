// Removing small islands of ground.
#pragma once

#include "terrain/terrain.h"

// As silt_terrain_remove_islands, in a box within the world. It adds to `removed`.
silt_status sl_terrain_remove_islands(terrain *terrain, box inside, uint32_t size, uint32_t *removed);
