// Painting and digging, as bulk edits.
#pragma once

#include "terrain/disc.h"
#include "terrain/terrain.h"

#include <silt/terrain.h>

// Paints `bounds`, or only the part of it in `within` if that is not null. `key` picks the pixels of a
// partial fill.
silt_status sl_terrain_paint(terrain *terrain, box bounds, const disc *within, const silt_brush *brush,
                             uint64_t key);
silt_status sl_terrain_dig(terrain *terrain, disc disc);
