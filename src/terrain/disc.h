// The pixels that a disc covers.
#pragma once

#include "base/maths.h"

typedef struct disc {
    silt_point center;
    float radius;
} disc;

// The pixels of row `y` whose centres lie in the disc, as a box that may be empty.
box sl_disc_row(disc disc, int32_t y);
box sl_disc_bounds(disc disc);
