// The threads behind jobs.h, and the claiming of blocks.
#pragma once

#include "jobs/jobs.h"

// One run of a phase.
typedef struct task {
    job_function *function;
    void *context;
    silt_trace_block *trace; // one record a block, or null
} task;

typedef struct pool pool;

// With an executor the pool starts no threads of its own.
silt_status sl_pool_create(heap *heap, uint32_t threads, const silt_executor *executor, pool **created);
void sl_pool_destroy(heap *heap, pool *pool);
void sl_pool_run(pool *pool, task task, uint32_t blocks);

void sl_task_run_block(const task *task, uint32_t block, uint32_t worker);
