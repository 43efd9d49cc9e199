// Percentiles of measurements.
#pragma once

#include <stddef.h>

// The value that `share` of the others are under, between neighbours if need be. Sorts the values. Gives 0 if
// there are none.
double percentile(double *values, size_t count, double share);
