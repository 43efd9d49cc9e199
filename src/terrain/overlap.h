// Finding a pixel that a circle overlaps, and the nearest exit from solid ground.
#pragma once

#include "terrain/read.h"

// The nearest pixel that is not solid, within `reach` px of `from`.
bool sl_terrain_nearest_open(const terrain *terrain, cell from, int32_t reach, cell *open);

// Finds a pixel of a mask that is less than `radius` px from `center`.
bool sl_terrain_overlaps(const terrain *terrain, mask_kind mask, position center, float radius, cell *pixel);
