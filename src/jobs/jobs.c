#include "jobs/jobs.h"

#include "base/check.h"
#include "base/error.h"
#include "base/maths.h"
#include "jobs/worker_pool.h"
#include "platform/cores.h"
#include "platform/cpu.h"
#include "platform/thread.h"

#include <string.h>

silt_status sl_jobs_init(jobs *jobs, heap *heap, const silt_host *host)
{
    TRY(sl_check_range("simd", host->simd, SILT_SIMD_AUTO, SILT_SIMD_AVX2));
    if (host->simd == SILT_SIMD_AVX2 && !sl_has_avx2())
        return FAIL(SILT_ERROR_ARGUMENT, "this processor has no AVX2");
    if (!host->executor.start != !host->executor.wait)
        return FAIL(SILT_ERROR_ARGUMENT, "the executor needs both of its functions, or neither");
    const uint32_t best = sl_has_avx2() ? SILT_SIMD_AVX2 : SILT_SIMD_BASELINE;
    heap->yield = sl_thread_yield;
    jobs->heap = heap;
    jobs->executor = host->executor;
    jobs->simd = host->simd == SILT_SIMD_AUTO ? best : host->simd;
    return sl_jobs_set_threads(jobs, host->threads);
}

void sl_jobs_free(jobs *jobs)
{
    sl_worker_pool_destroy(jobs->heap, jobs->pool);
    ARRAY_FREE(jobs->heap, jobs->profile.blocks);
}

silt_status sl_jobs_set_threads(jobs *jobs, uint32_t threads)
{
    TRY(sl_check_range("threads", threads, 1, SILT_MAX_THREADS));
    worker_pool *pool = NULL;
    // Threads beyond the cores could only hold up the others.
    const uint32_t workers =
        jobs->executor.start || threads == 1 ? threads : min_u(threads, sl_usable_cores());
    if (workers > 1)
        TRY(sl_worker_pool_create(jobs->heap, workers, &jobs->executor, &pool));
    sl_worker_pool_destroy(jobs->heap, jobs->pool);
    jobs->pool = pool;
    jobs->threads = threads;
    return SILT_OK;
}

void sl_jobs_begin_step(jobs *jobs)
{
    profile *profile = &jobs->profile;
    profile->in_step = true;
    profile->runs = profile->phase_count = profile->blocks.count = 0;
    if (jobs->pool)
        sl_worker_pool_begin_step(jobs->pool);
}

void sl_jobs_end_step(jobs *jobs)
{
    jobs->profile.in_step = false;
}

static silt_trace_block *begin_trace(jobs *jobs, const char *name, uint32_t blocks)
{
    profile *profile = &jobs->profile;
    const uint32_t first = profile->blocks.count;
    if (!profile->in_step || !profile->tracing || !ARRAY_RESIZE(jobs->heap, profile->blocks, first + blocks))
        return NULL;
    for (uint32_t i = 0; i < blocks; i++)
        profile->blocks.at[first + i] = (silt_trace_block){.phase = name, .run = profile->runs};
    return &profile->blocks.at[first];
}

// Returns the number of phases if the name is new. Equal literals nearly always have one address.
static uint32_t find_phase(const profile *profile, const char *name)
{
    for (uint32_t i = profile->phase_count; i-- > 0;)
        if (profile->phases[i].name == name)
            return i;
    for (uint32_t i = 0; i < profile->phase_count; i++)
        if (*profile->phases[i].name == *name && strcmp(profile->phases[i].name, name) == 0)
            return i;
    return profile->phase_count;
}

static void record_run(profile *profile, const char *name, uint32_t blocks, uint64_t nanoseconds)
{
    const uint32_t i = find_phase(profile, name);
    if (i == MAX_PHASES)
        return;
    if (i == profile->phase_count)
        profile->phases[profile->phase_count++] = (silt_phase_time){.name = name};
    profile->phases[i].nanoseconds += nanoseconds;
    profile->phases[i].blocks += blocks;
    profile->phases[i].runs++;
    profile->runs++;
}

void sl_jobs_run(jobs *jobs, const char *name, job_function *function, void *context, uint32_t blocks)
{
    if (blocks == 0)
        return;
    const task task = {function, context, begin_trace(jobs, name, blocks)};
    const uint64_t nanoseconds =
        jobs->pool && blocks > 1 ? sl_worker_pool_run(jobs->pool, task, blocks) : sl_task_run(&task, blocks);
    if (jobs->profile.in_step)
        record_run(&jobs->profile, name, blocks, nanoseconds);
}
