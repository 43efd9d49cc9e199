// The bodies layer of the picture.
#pragma once

#include "render/canvas.h"

// Sensors are not drawn.
// Returns false if memory runs out.
bool sl_draw_bodies(const strip *strip);
