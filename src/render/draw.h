// Drawing a view of the world into RGBA pixels.
#pragma once

#include <silt/draw.h>

// Draws a valid view on the world's threads, into rows that are `pitch` bytes apart. It fails only for lack
// of memory.
silt_status sl_draw(silt_world *world, const silt_view *view, uint8_t *rgba, size_t pitch);
