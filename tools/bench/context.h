// What a microbenchmark runs with: its settings, its rows of results, and helpers that create worlds and time
// jobs.
#pragma once

#include "bench/row.h"

enum {
    MAX_MICROBENCHMARK_ROWS = 64
};

// One run of a microbenchmark, on `host.threads` threads.
typedef struct bench_context {
    silt_host host;
    uint32_t cores;
    uint32_t repeat;
    uint32_t peers; // a bit for each index in PEERS
    // What a new row starts as: the benchmark's name, and the threads and steps asked for.
    bench_row row_template;
    bench_row rows[MAX_MICROBENCHMARK_ROWS];
    size_t row_count;
    uint32_t simd; // the SIMD level that its world used
} bench_context;

// Creates a world on the benchmark's host. The caller destroys it.
silt_status bench_create_world(bench_context *bench, const silt_world_config *config, silt_world **world);
// Creates a world that is seen from above: it has no gravity, no sleep and open edges.
silt_status bench_create_top_down_world(bench_context *bench, int32_t width, int32_t height,
                                        silt_world **world);

bench_row *bench_add_row(bench_context *bench, const char *engine, uint64_t items);

// Calls `job` `row->steps` times in each repeat, and sets the row's time to the mean of the fastest repeat.
typedef silt_status timed_job(void *job_context);
silt_status bench_time(const bench_context *bench, bench_row *row, timed_job *job, void *job_context);

// Adds a row and times `job` for it. The previous row is compared with this one, so its ratio is this row's
// speed-up.
silt_status bench_time_next_method(bench_context *bench, const char *name, uint64_t items, uint32_t threads,
                                   timed_job *job, void *job_context);
