// The background layer of the picture.
#pragma once

#include "render/canvas.h"

void sl_draw_background(const strip *strip);
