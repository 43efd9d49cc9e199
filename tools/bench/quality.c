// Measures the overlap of circles, by a sweep along x, that of shapes, and the volume of liquid.
#include "bench/quality.h"

#include "bench/shapes.h"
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

// Counts the overlapping pairs, and writes their depths unless `depths` is null.
static size_t sweep(const circle *circles, uint32_t count, double *depths)
{
    size_t found = 0;
    for (const circle *a = circles; a < circles + count; a++) {
        for (const circle *b = a + 1; b < circles + count && left_edge(b) < a->at.x + a->radius; b++) {
            const double dx = b->at.x - a->at.x, dy = b->at.y - a->at.y,
                         radius_sum = (double)a->radius + b->radius;
            if (dx * dx + dy * dy >= radius_sum * radius_sum)
                continue;
            if (depths)
                depths[found] = radius_sum - sqrt(dx * dx + dy * dy);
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

// The wave from the open side does not reach that half during the benchmark. The depth of still liquid is
// twice its particles' mean height.
double volume_kept(const circle_box *box, const circle *particles, uint32_t count)
{
    double heights = 0, counted = 0;
    for (const circle *particle = particles; particle < particles + count; particle++) {
        if (particle->at.x < box->liquid.width / 2.0) {
            heights += box->height - particle->at.y;
            counted++;
        }
    }
    return counted > 0 ? 2 * heights / counted / box->liquid.height : 0;
}

double shape_overlap_percent(const circle_box *box, const circle *bodies)
{
    uint8_t *counts = calloc((size_t)box->width, (size_t)box->height);
    if (!counts)
        return NAN;
    double covered = 0, shared = 0;
    for (const circle *body = bodies; body < bodies + box->count; body++) {
        const double cosine = cos((double)body->angle), sine = sin((double)body->angle);
        for (int32_t y = (int32_t)body->at.y - BENCH_PICTURE / 2;
             y <= (int32_t)body->at.y + BENCH_PICTURE / 2; y++) {
            for (int32_t x = (int32_t)body->at.x - BENCH_PICTURE / 2;
                 x <= (int32_t)body->at.x + BENCH_PICTURE / 2; x++) {
                const double across = x + 0.5 - body->at.x, down = y + 0.5 - body->at.y;
                if (x < 0 || y < 0 || x >= box->width || y >= box->height ||
                    !form_covers(box->form, body, across * cosine + down * sine,
                                 down * cosine - across * sine))
                    continue;
                const uint8_t before = counts[(size_t)y * (size_t)box->width + (size_t)x]++;
                covered += before == 0;
                shared += before == 1;
            }
        }
    }
    free(counts);
    return covered > 0 ? 100 * shared / covered : 0;
}
