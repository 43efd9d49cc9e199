// Percentiles of measurements.
#pragma once

#include <stddef.h>

// Sorts the values and returns the one below which `fraction` of them lie, interpolating between neighbours.
// Returns 0 if there are none.
double percentile(double *values, size_t count, double fraction);
