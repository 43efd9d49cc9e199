// The bodies layer of the picture.
#pragma once

#include "render/canvas.h"

// Shapes go behind joints and circles, so that a car shows its wheels. Sensors are not drawn. These return
// false if memory runs out.
bool sl_draw_shapes(const strip *strip);
bool sl_draw_circles(const strip *strip);
