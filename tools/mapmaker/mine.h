// The mine map.
#pragma once

#include "canvas.h"

void draw_mine(canvas *canvas);
