// Each worker has a queue holding an equal part of the blocks. It takes from the front of its own, and then
// from the back of the others'. So a worker meets the same data in phase after phase, which keeps its cache
// warm, and workers contend only at the end of a phase.
//
// A worker reads the task only after it has claimed a block. The phase cannot end before that block is
// counted done, so a worker that wakes late either finds nothing or joins whichever phase is running.
#include "jobs/worker_pool.h"

#include "base/error.h"
#include "platform/clock.h"
#include "platform/cores.h"
#include "platform/cpu.h"
#include "platform/float_mode.h"
#include "platform/thread.h"

#include <stdalign.h>
#include <string.h>

enum {
    // A few microseconds of spinning, which is cheaper than a system call when the wait is short.
    SPINS_BEFORE_YIELD = 256,
    // An idle worker sleeps after this long. It is longer than the serial gaps within a step, and far shorter
    // than the gap between frames.
    SPIN_BEFORE_SLEEP_NS = 400000,
    // Bytes. A job needs at most SILT_JOB_STACK_SIZE, but the host's allocator runs on this stack too.
    STACK_SIZE = 1 << 20
};

typedef struct worker {
    alignas(CACHE_LINE) _Atomic uint64_t queue; // the next block in the low half, the end in the high half
    worker_pool *pool;
    thread thread;
} worker;

struct worker_pool {
    alignas(CACHE_LINE) atomic_uint phase; // counts the tasks given out
    atomic_bool stopping;
    task task;
    alignas(CACHE_LINE) atomic_uint blocks_left;
    alignas(CACHE_LINE) atomic_uint sleeping_workers;
    monitor monitor; // idle workers sleep on it
    silt_executor executor;
    uint32_t threads, started; // `started` leaves out the calling thread
    uint32_t cores;
    uint32_t fork_count; // as it was when the threads were started
    worker workers[];
};

void sl_task_run_block(const task *task, uint32_t block, uint32_t worker)
{
    if (!task->trace) {
        task->function(task->context, block);
        return;
    }
    const uint64_t start = sl_clock_ns();
    task->function(task->context, block);
    task->trace[block].end_ns = sl_clock_ns();
    task->trace[block].start_ns = start;
    task->trace[block].worker = worker;
}

static bool claim_block(worker *owner, bool from_front, uint32_t *block)
{
    uint64_t queue = atomic_load_explicit(&owner->queue, memory_order_relaxed);
    for (;;) {
        const uint32_t next = (uint32_t)queue, end = (uint32_t)(queue >> 32);
        if (next >= end)
            return false;
        *block = from_front ? next : end - 1;
        const uint64_t rest = from_front ? queue + 1 : queue - (UINT64_C(1) << 32);
        if (atomic_compare_exchange_weak_explicit(&owner->queue, &queue, rest, memory_order_acquire,
                                                  memory_order_relaxed))
            return true;
    }
}

static void run_blocks(worker_pool *pool, uint32_t self)
{
    uint32_t done = 0, block;
    for (uint32_t i = 0; i < pool->threads; i++) {
        worker *owner = &pool->workers[(self + i) % pool->threads];
        for (; claim_block(owner, i == 0, &block); done++)
            sl_task_run_block(&pool->task, block, self);
    }
    if (done > 0)
        atomic_fetch_sub_explicit(&pool->blocks_left, done, memory_order_release);
}

// With more threads than cores, spinning would only hold up the thread that is being waited for.
static void pause_briefly(const worker_pool *pool, uint32_t spins)
{
    if (spins < SPINS_BEFORE_YIELD && pool->threads <= pool->cores)
        cpu_relax();
    else
        sl_thread_yield();
}

static void await_phase(worker_pool *pool, uint32_t seen)
{
    const uint64_t start = sl_clock_ns();
    for (uint32_t spins = 0; spins < SPINS_BEFORE_YIELD || sl_clock_ns() - start < SPIN_BEFORE_SLEEP_NS;
         spins++) {
        if (atomic_load_explicit(&pool->phase, memory_order_acquire) != seen)
            return;
        pause_briefly(pool, spins);
    }
    sl_monitor_lock(&pool->monitor);
    pool->sleeping_workers++;
    while (pool->phase == seen)
        sl_monitor_wait(&pool->monitor);
    pool->sleeping_workers--;
    sl_monitor_unlock(&pool->monitor);
}

static void announce_phase(worker_pool *pool)
{
    pool->phase++;
    if (pool->sleeping_workers == 0)
        return;
    sl_monitor_lock(&pool->monitor);
    sl_monitor_wake_all(&pool->monitor);
    sl_monitor_unlock(&pool->monitor);
}

static void worker_main(void *argument)
{
    const worker *self = argument;
    worker_pool *pool = self->pool;
    STANDARD_FLOATS;
    for (;;) {
        const uint32_t phase = pool->phase;
        if (pool->stopping)
            return;
        run_blocks(pool, (uint32_t)(self - pool->workers));
        await_phase(pool, phase);
    }
}

static void executor_worker(void *context, uint32_t i)
{
    STANDARD_FLOATS;
    run_blocks(context, i + 1);
}

static int start_threads(worker_pool *pool)
{
    int error = 0;
    while (!error && pool->started + 1 < pool->threads) {
        worker *next = &pool->workers[pool->started + 1];
        next->pool = pool;
        error = sl_thread_start(&next->thread, STACK_SIZE, worker_main, next);
        pool->started += !error;
    }
    return error;
}

// In the child of a fork the pool has lost its threads, and perhaps while one of them held the monitor. This
// makes it a pool that has started none, and returns whether that was needed.
static bool forget_threads_if_forked(worker_pool *pool)
{
    if (pool->fork_count == sl_fork_count())
        return false;
    pool->fork_count = sl_fork_count();
    pool->started = 0;
    pool->sleeping_workers = 0;
    sl_monitor_init(&pool->monitor);
    return true;
}

void sl_worker_pool_run(worker_pool *pool, task task, uint32_t blocks)
{
    pool->task = task;
    atomic_store_explicit(&pool->blocks_left, blocks, memory_order_relaxed);
    const uint32_t queues = blocks < pool->threads ? blocks : pool->threads;
    for (uint64_t i = 0; i < queues; i++) {
        const uint64_t first = blocks * i / queues, end = blocks * (i + 1) / queues;
        atomic_store_explicit(&pool->workers[i].queue, end << 32 | first, memory_order_release);
    }

    if (pool->executor.start) {
        pool->executor.start(pool->executor.context, executor_worker, pool, queues - 1);
        run_blocks(pool, 0);
        pool->executor.wait(pool->executor.context);
        return;
    }
    // If a thread does not start, the others take its blocks.
    if (forget_threads_if_forked(pool))
        (void)start_threads(pool);
    announce_phase(pool);
    run_blocks(pool, 0);
    for (uint32_t spins = 0; atomic_load_explicit(&pool->blocks_left, memory_order_acquire) > 0; spins++)
        pause_briefly(pool, spins);
}

static size_t pool_size(uint32_t threads)
{
    return sizeof(worker_pool) + threads * sizeof(worker);
}

silt_status sl_worker_pool_create(heap *heap, uint32_t threads, const silt_executor *executor,
                                  worker_pool **created)
{
    worker_pool *pool = sl_alloc_zeroed(heap, pool_size(threads));
    if (!pool)
        return FAIL_MEMORY();
    pool->threads = threads;
    pool->cores = sl_usable_cores();
    pool->fork_count = sl_fork_count();
    pool->executor = *executor;
    sl_monitor_init(&pool->monitor);
    const int error = executor->start ? 0 : start_threads(pool);
    if (error) {
        sl_worker_pool_destroy(heap, pool);
        return FAIL(SILT_ERROR_MEMORY, "cannot start %u threads: %s", threads, strerror(error));
    }
    *created = pool;
    return SILT_OK;
}

void sl_worker_pool_destroy(heap *heap, worker_pool *pool)
{
    if (!pool)
        return;
    (void)forget_threads_if_forked(pool);
    pool->stopping = true;
    announce_phase(pool);
    for (uint32_t i = 1; i <= pool->started; i++)
        sl_thread_join(&pool->workers[i].thread);
    sl_monitor_free(&pool->monitor);
    sl_free(heap, pool, pool_size(pool->threads));
}
