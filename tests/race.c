// Steps and draws a busy world on several hosts, for ThreadSanitizer to watch, and compares the hashes. The
// hosts have Silt's own threads or an executor, and some have a memory budget and roll back to checkpoints.
#include "../tools/common/attempt.h"
#include "support/busy.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    STEPS = 120,
    PICTURE = 256,
    ROLLBACK_STEPS = 10, // a checkpoint is taken this often
    MAX_JOBS = 8
};

typedef struct setup {
    uint32_t threads;
    bool executor;
    bool strained; // every sleeping page is packed, and checkpoints share the pages
} setup;

// An executor that starts a thread for each job.
typedef struct executor {
    uint32_t count;
    struct job {
        void (*function)(void *context, uint32_t i);
        void *context;
        uint32_t index;
        pthread_t thread;
    } jobs[MAX_JOBS];
} executor;

static void *run_job(void *context)
{
    const struct job *job = context;
    job->function(job->context, job->index);
    return NULL;
}

static void start_jobs(void *context, void (*function)(void *, uint32_t), void *job_context, uint32_t count)
{
    executor *executor = context;
    for (uint32_t i = 0; i < count; i++) {
        struct job *job = &executor->jobs[executor->count++];
        *job = (struct job){.function = function, .context = job_context, .index = i};
        if (pthread_create(&job->thread, NULL, run_job, job) != 0)
            abort();
    }
}

static void wait_for_jobs(void *context)
{
    executor *executor = context;
    while (executor->count > 0)
        pthread_join(executor->jobs[--executor->count].thread, NULL);
}

static void *look_around(void *world)
{
    uint64_t seen = 0;
    for (int x = 0; x < 600; x += 7) {
        silt_ray ray;
        silt_ray_init(&ray, sizeof ray, (silt_point){x, 0}, (silt_point){600 - x, 400});
        silt_hit hit;
        silt_body nearest;
        if (silt_cast(world, &ray, &hit, sizeof hit) == SILT_OK &&
            silt_query_nearest(world, hit.point, 100, SILT_ALL_CATEGORIES, 0, &nearest) == SILT_OK)
            seen += nearest != 0;
    }
    return seen > 0 ? world : NULL;
}

// Between steps, queries may run on the host's threads.
static bool query_twice_at_once(silt_world *world)
{
    pthread_t other;
    void *theirs = NULL;
    if (pthread_create(&other, NULL, look_around, world) != 0)
        return false;
    const void *ours = look_around(world);
    return pthread_join(other, &theirs) == 0 && ours && theirs;
}

static silt_status play(silt_world *world, int steps)
{
    for (int step = 0; step < steps; step++)
        ATTEMPT(busy_step(world));
    return SILT_OK;
}

// Each round takes two steps that it then takes back. Its checkpoint is held until the round ends.
static silt_status play_with_rollbacks(silt_world *world)
{
    for (int round = 0; round < STEPS / ROLLBACK_STEPS; round++) {
        silt_checkpoint checkpoint;
        ATTEMPT(silt_checkpoint_take(world, &checkpoint));
        ATTEMPT(play(world, 2));
        ATTEMPT(silt_checkpoint_restore(world, checkpoint));
        ATTEMPT(play(world, ROLLBACK_STEPS));
        ATTEMPT(silt_checkpoint_release(world, checkpoint));
    }
    return SILT_OK;
}

typedef struct saving {
    silt_capture *capture;
    size_t size;
    uint8_t bytes[1 << 22];
} saving;

static void *save_capture(void *context)
{
    saving *saving = context;
    return silt_capture_save(saving->capture, saving->bytes, sizeof saving->bytes, &saving->size) == SILT_OK
               ? saving
               : NULL;
}

// Another thread saves a capture while the world steps, records its reactions and is hashed.
static bool save_while_playing(silt_world *world)
{
    static saving saving;
    pthread_t other;
    if (silt_reactions_set_recording(world, true) != SILT_OK ||
        silt_capture_take(world, &saving.capture) != SILT_OK ||
        pthread_create(&other, NULL, save_capture, &saving) != 0)
        return false;
    const bool played = silt_world_hash(world) != 0 && play(world, ROLLBACK_STEPS) == SILT_OK;
    void *saved = NULL;
    const bool joined = pthread_join(other, &saved) == 0;
    silt_capture_release(saving.capture);
    return played && joined && saved && silt_snapshot_load_into(world, saving.bytes, saving.size) == SILT_OK;
}

static uint64_t hash_on(setup setup)
{
    static uint8_t rgba[PICTURE * PICTURE * 4];
    silt_host host;
    silt_host_init(&host, sizeof host);
    host.threads = setup.threads;
    host.memory_budget = setup.strained ? 0 : SILT_NO_BUDGET;
    executor executor = {0};
    if (setup.executor)
        host.executor = (silt_executor){start_jobs, wait_for_jobs, &executor};
    silt_view view;
    silt_view_init(&view, sizeof view, PICTURE, PICTURE);

    silt_world *world;
    silt_status status = busy_create(&host, &world);
    if (status == SILT_OK)
        status = setup.strained ? play_with_rollbacks(world) : play(world, STEPS);
    if (status == SILT_OK)
        status = silt_draw(world, &view, rgba, (size_t)PICTURE * 4);
    const uint64_t hash = status == SILT_OK && query_twice_at_once(world) && save_while_playing(world)
                              ? silt_world_hash(world)
                              : 0;
    printf("%u threads%s%s: %016llx %s\n", setup.threads, setup.executor ? ", executor" : "",
           setup.strained ? ", budget and checkpoints" : "", (unsigned long long)hash,
           status == SILT_OK ? "" : silt_error_message());
    silt_world_destroy(world);
    return hash;
}

int main(void)
{
    static const setup SETUPS[] = {
        {.threads = 2}, {.threads = 5, .strained = true}, {.threads = 3, .executor = true, .strained = true}};
    const uint64_t alone = hash_on((setup){.threads = 1});
    bool same = alone != 0;
    for (size_t i = 0; i < sizeof SETUPS / sizeof *SETUPS; i++)
        same = hash_on(SETUPS[i]) == alone && same;
    return !same;
}
