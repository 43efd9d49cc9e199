// Running work in parallel. A step is a list of phases. Each phase is cut into blocks that depend on the data
// alone, never on the thread count, and workers claim the blocks. A phase ends when its blocks are done, so
// nobody waits for a worker that has claimed none.
#pragma once

#include "base/array.h"
#include "jobs/kernel.h"

#include <silt/profile.h>
#include <silt/world.h>

enum {
    MAX_PHASES = 64 // distinct phase names in one step; any further ones are left out of the profile
};

// The timings of the last step.
typedef struct profile {
    bool in_step, tracing;
    uint32_t runs;
    uint32_t phase_count;
    silt_phase_time phases[MAX_PHASES];
    ARRAY(silt_trace_block) blocks;
} profile;

typedef struct jobs {
    heap *heap;
    silt_executor executor;
    uint32_t threads, simd;
    struct worker_pool *pool; // null with one thread
    profile profile;
} jobs;

silt_status sl_jobs_init(jobs *jobs, heap *heap, const silt_host *host);
void sl_jobs_free(jobs *jobs);
silt_status sl_jobs_set_threads(jobs *jobs, uint32_t threads);

// Calls `function` for each block below `blocks` and returns when all are done. `name` labels the phase in
// the profile, and must be a string literal.
void sl_jobs_run(jobs *jobs, const char *name, job_function *function, void *context, uint32_t blocks);

// Only phases between these two calls are profiled.
void sl_jobs_begin_step(jobs *jobs);
void sl_jobs_end_step(jobs *jobs);

// The items of one block, when `count` items are cut into blocks of `size`.
typedef struct span {
    uint32_t first, end;
} span;

static inline span block_span(uint32_t block, uint32_t size, uint32_t count)
{
    const uint32_t first = block * size;
    return (span){first, count - first < size ? count : first + size};
}
