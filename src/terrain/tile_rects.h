// Reporting the changed tiles and the awake tiles as rectangles of pixels.
#pragma once

#include "terrain/terrain.h"

// Takes up to `capacity` tiles off the list of changed tiles, and returns how many it took.
uint32_t sl_terrain_take_changed_rects(terrain *terrain, silt_rect *rects, uint32_t capacity);

// Returns the number of awake tiles. Unless `rects` is null, it gets all their rectangles.
uint32_t sl_terrain_awake_rects(const terrain *terrain, silt_rect *rects);
