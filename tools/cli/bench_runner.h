// Runs a benchmark scene on Silt and on the chosen peers, and adds the rows to the results.
#pragma once

#include "bench/microbenchmarks.h"
#include "cli/bench_results.h"

typedef struct bench_settings {
    silt_host host;
    number_list threads, scales;
    uint32_t steps, repeat;
    uint32_t peers; // a bit for each index in PEERS
    bool json;
} bench_settings;

// These print the cause of a failure and return false.
bool run_workload(bench_results *results, const bench_settings *settings, const workload *workload);
bool run_microbenchmark(bench_results *results, const bench_settings *settings,
                        const microbenchmark *microbenchmark, uint32_t threads);
