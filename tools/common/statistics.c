// Percentiles of measurements.
#include "common/statistics.h"

#include <stdlib.h>

static int ascending(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

double percentile(double *values, size_t count, double fraction)
{
    if (count == 0)
        return 0;
    qsort(values, count, sizeof *values, ascending);
    const double rank = fraction * (double)(count - 1);
    const size_t below = (size_t)rank, above = below + 1 < count ? below + 1 : below;
    return values[below] + (values[above] - values[below]) * (rank - (double)below);
}
