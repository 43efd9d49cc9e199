// How deeply circles sink into one another, which is the price of a fast solver. Every engine's result is
// measured by this same code.
#pragma once

#include "bench/workloads.h"

// The 99th percentile of the depths of all overlapping pairs, in px. Reorders the circles. Gives NaN if
// memory runs out.
double overlap_p99(circle *circles, uint32_t count);
