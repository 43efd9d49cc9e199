// The battlefield map.
#pragma once

#include "canvas.h"

void draw_battlefield(canvas *canvas);
