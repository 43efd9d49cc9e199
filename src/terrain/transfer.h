// Copying rectangles of pixels between the terrain and a game's own buffers.
#pragma once

#include "terrain/terrain.h"

#include <silt/terrain.h>

// The rows of each buffer are `pitch` bytes apart, and its first pixel is the top-left one of `area`.

// Pixels beyond the world read as air.
void sl_terrain_read_pixels(const terrain *terrain, box area, silt_pixel *pixels, size_t pitch);

// Air is read as four zeros, and every other pixel is opaque.
void sl_terrain_read_rgba(const terrain *terrain, box area, uint8_t *rgba, size_t pitch);

// Pixels beyond the world are ignored. Nothing is written if a pixel names a material that does not exist.
silt_status sl_terrain_write_pixels(terrain *terrain, box area, const silt_pixel *pixels, size_t pitch);
