// The bodies layer of the picture.
#pragma once

#include "render/canvas.h"

// Sensors are not drawn.
void sl_draw_bodies(const strip *strip);
