// The kernel that rasterises the footprint of a shape. A pixel gets the same answer in whatever rows it is
// asked for.
#pragma once

#include "bodies/footprint/layers.h"

polygon_rasterizer sl_polygon_rows_baseline, sl_polygon_rows_avx2;
