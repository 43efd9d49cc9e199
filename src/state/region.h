// Regions: rectangles of a world that are exported, dropped and imported with all that is in them.
#pragma once

#include "world/world.h"

// Fails unless the rectangle is a region of the world. The next two functions take only regions.
silt_status sl_check_region(const silt_world *world, silt_rect region);

silt_status sl_region_export(silt_world *world, silt_rect region, void *buffer, size_t capacity,
                             size_t *size);

// `filler` must be air or a solid.
silt_status sl_region_drop(silt_world *world, silt_rect region, uint32_t filler);

// An import that fails changes nothing.
silt_status sl_region_import(silt_world *world, cell corner, const void *bytes, size_t size);
