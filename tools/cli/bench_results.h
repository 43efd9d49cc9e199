// The results of `silt bench`.
#pragma once

#include "bench/row.h"
#include "cli/command.h"

typedef struct bench_results {
    uint32_t cores, simd;
    bench_row *items;
    size_t count;
} bench_results;

// If memory runs out, reports that and returns false.
bool results_add(bench_results *results, bench_row row);

// Returns the last row with that scene and engine, and with the scale and threads of `like`, or null.
const bench_row *results_find(const bench_results *results, const char *scene, const char *engine,
                              const bench_row *like);

void results_write_table(output *out, const bench_results *results);
void results_write_json(output *out, const bench_results *results);
