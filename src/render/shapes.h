// Drawing the bodies that are made of pixels.
#pragma once

#include "render/canvas.h"

void sl_draw_shapes(const strip *strip);
