// The ground of a map that is seen from the side.
#pragma once

#include "canvas.h"

// Fills the canvas with turf, soil and rock strata below a smooth line through `skyline`, whose x must
// increase. The deepest stratum starts about `depth` px from the top.
void draw_ground(canvas *canvas, const vec2 *skyline, int count, float depth);
