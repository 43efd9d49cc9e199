// Drawing a body that is made of pixels.
#pragma once

#include "render/canvas.h"

void sl_draw_shape(const strip *strip, const body *body);
