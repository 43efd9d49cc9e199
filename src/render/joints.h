// The joints layer of the picture.
#pragma once

#include "render/canvas.h"

void sl_draw_joints(const strip *strip);
