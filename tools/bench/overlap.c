// Finds the overlapping pairs by sweeping along x.
#include "bench/overlap.h"

#include "common/statistics.h"

#include <math.h>
#include <stdlib.h>

static double left_edge(const circle *circle)
{
    return circle->at.x - circle->radius;
}

static int by_left_edge(const void *a, const void *b)
{
    return (left_edge(a) > left_edge(b)) - (left_edge(a) < left_edge(b));
}

// Counts the pairs, and lists their depths if there is a list.
static size_t sweep(const circle *circles, uint32_t count, double *depths)
{
    size_t found = 0;
    for (const circle *a = circles; a < circles + count; a++) {
        for (const circle *b = a + 1; b < circles + count && left_edge(b) < a->at.x + a->radius; b++) {
            const double dx = b->at.x - a->at.x, dy = b->at.y - a->at.y,
                         reach = (double)a->radius + b->radius;
            if (dx * dx + dy * dy >= reach * reach)
                continue;
            if (depths)
                depths[found] = reach - sqrt(dx * dx + dy * dy);
            found++;
        }
    }
    return found;
}

double overlap_p99(circle *circles, uint32_t count)
{
    qsort(circles, count, sizeof *circles, by_left_edge);
    double *depths = calloc(sweep(circles, count, NULL) + 1, sizeof *depths);
    if (!depths)
        return NAN;
    const double depth = percentile(depths, sweep(circles, count, depths), 0.99);
    free(depths);
    return depth;
}
