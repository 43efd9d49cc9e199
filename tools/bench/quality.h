// Measures the accuracy that a solver gives up for its speed. Every engine's result is measured by this same
// code.
#pragma once

#include "bench/workloads.h"

// The 99th percentile of the depths of all overlapping pairs, in px. Reorders the circles. Returns NaN if
// memory runs out.
double overlap_p99(circle *circles, uint32_t count);

// Returns the liquid's volume as a fraction of what it was, judged by the depth of the half next to the left
// wall.
double volume_kept(const circle_box *box, const circle *particles, uint32_t count);

// The percentage of the covered pixels that two bodies cover. Returns NaN if memory runs out.
double shape_overlap_percent(const circle_box *box, const circle *bodies);
