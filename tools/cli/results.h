// The findings of `silt bench`.
#pragma once

#include "bench/finding.h"
#include "cli/command.h"

typedef struct bench_results {
    uint32_t cores, simd;
    finding *at;
    size_t count;
} bench_results;

// Gives false, having said so, if memory ran out.
bool results_add(bench_results *results, finding finding);

// The last row of that scene and engine that has `like`'s scale and threads, or null.
const finding *results_find(const bench_results *results, const char *scene, const char *engine,
                            const finding *like);

void results_write_table(output *out, const bench_results *results);
void results_write_json(output *out, const bench_results *results);
