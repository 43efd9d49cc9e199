// The terrain layer of the picture.
#pragma once

#include "render/canvas.h"

void sl_draw_terrain(const strip *strip);

// Fills a part of a strip as if it showed one pixel of the terrain, which must not be air.
void sl_draw_terrain_pixel(const strip *strip, box part, cell at);
