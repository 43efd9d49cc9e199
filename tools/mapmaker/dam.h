// The dam map.
#pragma once

#include "canvas.h"

void draw_dam(canvas *canvas);
