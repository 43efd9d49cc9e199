// The geometry of a shape, for the particles.
#pragma once

#include "particles/collider.h"

// One for each SIMD level. A collider's `form` is its shape.
extern const collider_geometry sl_polygon_geometry_baseline, sl_polygon_geometry_avx2;
