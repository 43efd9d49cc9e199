// The hills map.
#pragma once

#include "canvas.h"

void draw_hills(canvas *canvas);
