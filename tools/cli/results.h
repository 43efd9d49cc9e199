// The findings of `silt bench`.
#pragma once

#include "bench/peers.h"
#include "cli/command.h"

// One engine on one scene.
typedef struct bench_result {
    const workload *workload;
    const peer *peer; // null for Silt
    uint32_t scale, threads, steps;
    uint64_t items; // bodies, or pixels that can move or burn
    double ms_per_step;
    double silt_ms_per_step; // of a peer: what it is compared with
    double overlap_p99;      // px, at the end
    uint64_t hash, awake_tiles;
} bench_result;

typedef struct bench_results {
    uint32_t cores, simd;
    bench_result *at;
    size_t count;
} bench_results;

void results_write_table(output *out, const bench_results *results);
void results_write_json(output *out, const bench_results *results);
