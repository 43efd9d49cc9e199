// The forest map.
#pragma once

#include "canvas.h"

void draw_forest(canvas *canvas);
