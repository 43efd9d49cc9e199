// The geometry of a circle, for the particles.
#pragma once

#include "particles/collider.h"

// One for each SIMD level. A collider's `extent` is its radius.
extern const collider_geometry sl_disc_geometry_baseline, sl_disc_geometry_avx2;
