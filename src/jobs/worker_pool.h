// The pool of worker threads behind jobs.h.
#pragma once

#include "base/heap.h"
#include "jobs/kernel.h"

#include <silt/profile.h>
#include <silt/world.h>

// One run of a phase.
typedef struct task {
    job_function *function;
    void *context;
    silt_trace_block *trace; // one record a block, or null
} task;

typedef struct worker_pool worker_pool;

// With an executor the pool starts no threads of its own.
silt_status sl_worker_pool_create(heap *heap, uint32_t threads, const silt_executor *executor,
                                  worker_pool **created);
void sl_worker_pool_destroy(heap *heap, worker_pool *pool);
void sl_worker_pool_begin_step(worker_pool *pool);

// These run every block of a task, and return the ns that it took. The first has the calling thread as worker
// 0, and shares the blocks with the others if that is likely to pay.
uint64_t sl_worker_pool_run(worker_pool *pool, task task, uint32_t blocks);
uint64_t sl_task_run(const task *task, uint32_t blocks);
