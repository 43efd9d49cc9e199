// What a fast solver pays for its speed. Every engine's result is measured by this same code.
#pragma once

#include "bench/workloads.h"

// The 99th percentile of the depths of all overlapping pairs, in px. Reorders the circles. Gives NaN if
// memory runs out.
double overlap_p99(circle *circles, uint32_t count);

// The volume of a box's liquid as a share of what it was, judged by the depth of its half by the left wall.
double volume_kept(const circle_box *box, const circle *particles, uint32_t count);
