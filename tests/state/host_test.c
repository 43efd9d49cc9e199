// Nothing about the host changes a bit: its threads, its job system or its floating-point mode.
#include "twins.h"

#include <fenv.h>
#include <pthread.h>

enum {
    STEPS = 65, // a whole round of the showcase's inputs
    MOST_WAITING = 64
};

// The hash after each step, and every event in its order.
static uint64_t story_on(silt_host host)
{
    silt_world *world = NULL;
    uint64_t story = 0;
    silt_status status = showcase_create(&host, &world);
    for (int step = 0; step < STEPS && status == SILT_OK; step++) {
        status = showcase_play(world, 1);
        story = story * 31 + silt_world_hash(world);
        silt_event event;
        for (uint32_t i = 0; silt_event_get(world, i, &event, sizeof event) == SILT_OK; i++)
            story = XXH3_64bits_withSeed(&event, sizeof event, story);
    }
    OK(status);
    silt_world_destroy(world);
    return story;
}

static uint64_t plain_story(void)
{
    return story_on(host_with(1, SILT_NO_BUDGET));
}

Test(host, hashes_and_event_order_match_on_1_2_3_8_and_16_threads)
{
    const uint32_t counts[] = {2, 3, 8, 16};
    const uint64_t expected = plain_story();
    for (size_t i = 0; i < LENGTH(counts); i++)
        cr_assert_eq(story_on(host_with(counts[i], SILT_NO_BUDGET)), expected, "on %u threads", counts[i]);
}

// The other tests, and the pinned hash, are worth only as much as happens in it.
Test(host, showcase_has_every_kind_of_event_that_a_walled_world_can)
{
    silt_world *world = showcase_at(host_with(1, SILT_NO_BUDGET), 0);
    // Nothing here meets a limit, or lies still for long enough to rejoin the terrain.
    bool seen[SILT_EVENT_KIND_COUNT] = {
        [SILT_EVENT_WORLD_LEFT] = true, [SILT_EVENT_REJOINED] = true, [SILT_EVENT_PIECE_STUCK] = true};
    for (int step = 0; step < 200; step++) {
        play(world, 1);
        silt_event event;
        for (uint32_t i = 0; silt_event_get(world, i, &event, sizeof event) == SILT_OK; i++)
            seen[event.kind] = true;
    }
    for (uint32_t kind = 0; kind < SILT_EVENT_KIND_COUNT; kind++)
        cr_expect(seen[kind], "there is no %s", silt_event_name(kind));
    cr_assert(count_of(world, SILT_EMBER) > 0 && count_of(world, SILT_SMOKE) > 0);
    silt_world_destroy(world);
}

// Executors

typedef void job_function(void *context, uint32_t i);

typedef struct job {
    job_function *function;
    void *context;
    uint32_t index;
    pthread_t thread;
} job;

typedef struct queue {
    job waiting[MOST_WAITING];
    uint32_t count;
    uint64_t started;
} queue;

static void start_inline(void *context, job_function *function, void *job_context, uint32_t count)
{
    ((queue *)context)->started += count;
    for (uint32_t i = 0; i < count; i++)
        function(job_context, i);
}

static void start_reversed(void *context, job_function *function, void *job_context, uint32_t count)
{
    ((queue *)context)->started += count;
    for (uint32_t i = count; i-- > 0;)
        function(job_context, i);
}

static void start_late(void *context, job_function *function, void *job_context, uint32_t count)
{
    queue *queue = context;
    queue->started += count;
    if (queue->count + count > MOST_WAITING)
        cr_assert_fail("jobs pile up without a wait");
    for (uint32_t i = 0; i < count; i++)
        queue->waiting[queue->count++] = (job){.function = function, .context = job_context, .index = i};
}

static void *run_job(void *context)
{
    const job *job = context;
    job->function(job->context, job->index);
    return NULL;
}

static void run_waiting(void *context)
{
    queue *queue = context;
    while (queue->count > 0)
        run_job(&queue->waiting[--queue->count]);
}

static void *run_job_rounding_up(void *job)
{
    fesetround(FE_UPWARD);
    return run_job(job);
}

static void start_on_threads(void *context, job_function *function, void *job_context, uint32_t count)
{
    queue *queue = context;
    start_late(queue, function, job_context, count);
    for (job *job = queue->waiting + queue->count - count; job < queue->waiting + queue->count; job++)
        if (pthread_create(&job->thread, NULL, run_job_rounding_up, job) != 0)
            cr_assert_fail("a thread does not start");
}

static void join_threads(void *context)
{
    queue *queue = context;
    while (queue->count > 0)
        pthread_join(queue->waiting[--queue->count].thread, NULL);
}

static void assert_no_difference(silt_executor executor, uint32_t threads)
{
    queue queue = {0};
    silt_host host = host_with(threads, SILT_NO_BUDGET);
    host.executor = executor;
    host.executor.context = &queue;
    cr_assert_eq(story_on(host), plain_story());
    cr_assert_gt(queue.started, STEPS, "the executor was used");
    cr_assert_eq(queue.count, 0, "every job was waited for");
}

Test(host, executor_that_runs_jobs_inline_changes_nothing)
{
    assert_no_difference((silt_executor){.start = start_inline, .wait = run_waiting}, 4);
}

Test(host, executor_that_runs_jobs_in_reverse_changes_nothing)
{
    assert_no_difference((silt_executor){.start = start_reversed, .wait = run_waiting}, 4);
}

Test(host, executor_that_runs_jobs_only_when_waited_for_changes_nothing)
{
    assert_no_difference((silt_executor){.start = start_late, .wait = run_waiting}, 4);
}

Test(host, executor_whose_threads_round_upward_changes_nothing)
{
    assert_no_difference((silt_executor){.start = start_on_threads, .wait = join_threads}, 2);
}

// Floating-point modes

Test(host, rounding_mode_changes_nothing_and_is_given_back)
{
    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    const uint64_t expected = plain_story();
    for (size_t i = 0; i < LENGTH(modes); i++) {
        fesetround(modes[i]);
        const uint64_t story = story_on(host_with(2, SILT_NO_BUDGET));
        // The C library may report another unit's mode, so a sum shows it.
        volatile float one = 1, tiny = 1e-20F;
        const bool kept = modes[i] == FE_UPWARD ? one + tiny > 1 : one - tiny < 1;
        fesetround(FE_TONEAREST);
        cr_assert_eq(story, expected, "in mode %d", modes[i]);
        cr_assert(kept);
    }
}

static void flush_denormals_to_zero(void)
{
#ifdef __x86_64__
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#else
    __asm__ volatile("msr fpcr, %0" : : "r"(UINT64_C(1) << 24));
#endif
}

static uint64_t hash_of_a_denormal_drift(void)
{
    silt_world *world = new_weightless_world(64, 64);
    silt_body_def def = ball(32, 32, 4);
    def.velocity.x = 0x1p-130F;
    def.damping = 1;
    add(world, def);
    run(world, 5);
    const uint64_t hash = silt_world_hash(world);
    silt_world_destroy(world);
    return hash;
}

Test(host, flushing_denormals_to_zero_changes_nothing)
{
    const uint64_t drift = hash_of_a_denormal_drift(), story = plain_story();
    flush_denormals_to_zero();
    cr_assert_eq(hash_of_a_denormal_drift(), drift);
    cr_assert_eq(story_on(host_with(2, SILT_NO_BUDGET)), story);
}

Test(host, trapping_on_floating_point_exceptions_changes_nothing)
{
    const uint64_t story = plain_story();
#ifdef _WIN32
    _mm_setcsr(_mm_getcsr() & ~(unsigned)(_MM_MASK_DIV_ZERO | _MM_MASK_INVALID | _MM_MASK_OVERFLOW));
#else
    feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
#endif
    cr_assert_eq(story_on(host_with(2, SILT_NO_BUDGET)), story);
}
