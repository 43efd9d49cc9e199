// The geometry of a circle, for the particles.
#pragma once

#include "particles/collider.h"

// One for each SIMD level. A collider's `extent` is its radius.
extern const collider_geometry sl_disc_geometry_baseline, sl_disc_geometry_avx2;

// In px: how far from its centre a circle's mask reaches. Its edge fades over a cell, and the smallest are
// widened to 0.71 cells.
static inline float disc_mask_reach(float radius, float cell_width)
{
    return max_f(radius, 0.75F * cell_width) + cell_width / 2;
}
