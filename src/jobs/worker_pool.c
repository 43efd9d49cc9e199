// Each worker has a queue holding an equal part of the blocks. It takes from the front of its own, and then
// from the back of the others'. So a worker meets the same data in phase after phase, which keeps its cache
// warm, and workers contend only at the end of a phase.
//
// A worker reads the task only after it has claimed a block. The phase cannot end before that block is
// counted done, so a worker that wakes late either finds nothing or joins whichever phase is running.
//
// Sharing a phase takes about a microsecond, and waking a worker takes ten or more. So the caller keeps to
// itself the phases that have lately been short, and a small world never wakes anybody.
#include "jobs/worker_pool.h"

#include "base/error.h"
#include "jobs/costs.h"
#include "platform/clock.h"
#include "platform/cpu.h"
#include "platform/float_mode.h"
#include "platform/thread.h"

#include <stdalign.h>
#include <string.h>

enum {
    // Some tens of microseconds of spinning. A worker that is yielding its core is slow to notice a phase.
    SPINS_BEFORE_YIELD = 1024,
    MIN_SHARED_NS = 4000, // of work in a phase, for it to be shared
    // Sleeping workers are woken once a step has had this much work that they could have shared.
    MIN_WAKING_NS = 40000,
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
    alignas(CACHE_LINE) atomic_bool needs_waking; // a worker has gone to sleep since they were last woken
    monitor monitor;                              // idle workers sleep on it
    silt_executor executor;
    uint32_t threads, started; // `started` leaves out the calling thread
    uint32_t fork_count;       // as it was when the threads were started
    // Only the calling thread uses these.
    alignas(CACHE_LINE) job_costs costs;
    uint64_t unshared_ns; // of work in this step that would have been shared, had the workers been awake
    worker workers[];
};

static void run_block(const task *task, uint32_t block, uint32_t worker)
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

uint64_t sl_task_run(const task *task, uint32_t blocks)
{
    const uint64_t start = sl_clock_ns();
    for (uint32_t block = 0; block < blocks; block++)
        run_block(task, block, 0);
    return sl_clock_ns() - start;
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

// Returns the number of blocks that this worker ran.
static uint32_t run_blocks(worker_pool *pool, uint32_t self)
{
    uint32_t done = 0, block;
    for (uint32_t i = 0; i < pool->threads; i++) {
        worker *owner = &pool->workers[(self + i) % pool->threads];
        for (; claim_block(owner, i == 0, &block); done++)
            run_block(&pool->task, block, self);
    }
    if (done > 0)
        atomic_fetch_sub_explicit(&pool->blocks_left, done, memory_order_release);
    return done;
}

static void pause_briefly(uint32_t spins)
{
    if (spins < SPINS_BEFORE_YIELD)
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
        pause_briefly(spins);
    }
    sl_monitor_lock(&pool->monitor);
    // The flag is set before the phase is read again, so the caller cannot miss it while this misses a phase.
    while (pool->phase == seen) {
        pool->needs_waking = true;
        if (pool->phase == seen)
            sl_monitor_wait(&pool->monitor);
    }
    sl_monitor_unlock(&pool->monitor);
}

static void announce_phase(worker_pool *pool)
{
    pool->phase++;
    if (!pool->needs_waking)
        return;
    sl_monitor_lock(&pool->monitor);
    pool->needs_waking = false;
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
    pool->needs_waking = false;
    sl_monitor_init(&pool->monitor);
    return true;
}

void sl_worker_pool_begin_step(worker_pool *pool)
{
    pool->unshared_ns = 0;
}

// Fills the queues, and returns how many have blocks.
static uint32_t deal_blocks(worker_pool *pool, task task, uint32_t blocks)
{
    pool->task = task;
    atomic_store_explicit(&pool->blocks_left, blocks, memory_order_relaxed);
    const uint32_t queues = blocks < pool->threads ? blocks : pool->threads;
    for (uint64_t i = 0; i < queues; i++) {
        const uint64_t first = blocks * i / queues, end = blocks * (i + 1) / queues;
        atomic_store_explicit(&pool->workers[i].queue, end << 32 | first, memory_order_release);
    }
    return queues;
}

static uint64_t run_on_executor(worker_pool *pool, task task, uint32_t blocks)
{
    const uint64_t start = sl_clock_ns();
    pool->executor.start(pool->executor.context, executor_worker, pool, deal_blocks(pool, task, blocks) - 1);
    run_blocks(pool, 0);
    pool->executor.wait(pool->executor.context);
    return sl_clock_ns() - start;
}

static uint64_t run_on_threads(worker_pool *pool, task task, uint32_t blocks)
{
    const uint64_t start = sl_clock_ns();
    // If a thread does not start, the others take its blocks.
    if (forget_threads_if_forked(pool))
        (void)start_threads(pool);
    deal_blocks(pool, task, blocks);
    announce_phase(pool);
    const uint64_t own_start = sl_clock_ns();
    const uint32_t own_blocks = run_blocks(pool, 0);
    sl_note_cost(&pool->costs, task.function, own_blocks, sl_clock_ns() - own_start);
    for (uint32_t spins = 0; atomic_load_explicit(&pool->blocks_left, memory_order_acquire) > 0; spins++)
        pause_briefly(spins);
    return sl_clock_ns() - start;
}

static bool is_worth_sharing(worker_pool *pool, uint64_t expected_ns)
{
    if (expected_ns < MIN_SHARED_NS)
        return false;
    if (expected_ns >= MIN_WAKING_NS || !atomic_load_explicit(&pool->needs_waking, memory_order_relaxed))
        return true;
    pool->unshared_ns += expected_ns;
    return pool->unshared_ns >= MIN_WAKING_NS;
}

uint64_t sl_worker_pool_run(worker_pool *pool, task task, uint32_t blocks)
{
    if (pool->executor.start)
        return run_on_executor(pool, task, blocks);
    if (is_worth_sharing(pool, sl_expected_cost(&pool->costs, task.function, blocks)))
        return run_on_threads(pool, task, blocks);
    const uint64_t nanoseconds = sl_task_run(&task, blocks);
    sl_note_cost(&pool->costs, task.function, blocks, nanoseconds);
    return nanoseconds;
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
