// One row of the benchmark's results: one engine, or one method, on one scene.
#pragma once

#include "bench/peers.h"

// A figure that shows how well the work was done, or that two engines did the same work.
typedef struct metric {
    const char *key;            // its name in JSON; null if the row has no metric
    const char *before, *after; // the text around the value in the table
    int decimals;
    double value;
} metric;

typedef struct bench_row {
    const char *scene, *engine;
    const peer *peer; // null if the engine is Silt or a reference implementation
    uint32_t scale, threads, steps;
    uint64_t items; // bodies, particles, queries, or pixels that can move or burn
    double ms_per_step;
    double median_ms, p99_ms; // of a step; 0 if the steps were not timed one by one
    double memory_mib;        // the most that a world of Silt's held after any step, or 0
    const char *ratio_to;     // the engine or scene that its time is compared with, or null
    double ratio;
    metric metric;
    uint64_t hash; // 0 unless it stepped a world of Silt's
    uint64_t awake_tiles;
} bench_row;

#define SILT_ENGINE_NAME "silt"

// Sets the row's time ratio, relative to another row.
static inline void compare_rows(bench_row *row, const bench_row *with)
{
    row->ratio_to = with->engine;
    row->ratio = row->ms_per_step / with->ms_per_step;
}
