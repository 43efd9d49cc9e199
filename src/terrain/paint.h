// Painting and digging, as bulk edits.
#pragma once

#include "terrain/disc.h"
#include "terrain/terrain.h"

#include <silt/terrain.h>

// Tells which of the 64 pixels from (x, y) rightward are taken although they hold air. Workers call it.
typedef struct occupancy {
    uint64_t (*bits)(const void *context, int32_t x, int32_t y); // null if none are
    const void *context;
} occupancy;

// Paints `bounds`, or only the part of it in `within` if that is not null. `key` picks the pixels of a
// partial fill. A brush that paints only over air spares those that are `occupied`.
silt_status sl_terrain_paint(terrain *terrain, box bounds, const disc *within, const silt_brush *brush,
                             uint64_t key, occupancy occupied);
silt_status sl_terrain_dig(terrain *terrain, disc disc);

// Fills `bounds` with one material, and cuts nothing loose by that.
silt_status sl_terrain_unload(terrain *terrain, box bounds, uint32_t filler);
