// The terrain layer of the picture.
#pragma once

#include "render/canvas.h"

void sl_draw_terrain(const strip *strip);
