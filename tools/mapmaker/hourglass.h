// The hourglass map.
#pragma once

#include "canvas.h"

void draw_hourglass(canvas *canvas);
