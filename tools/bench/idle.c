// Shows that the cost of a call follows what it touches: it times each kind of call beside few idle things
// and beside many.
#include "bench/idle.h"

#include "common/attempt.h"
#include "common/idle_world.h"

#include <stdio.h>

enum {
    FEW = 1000,
    MANY = 100000,
    PICTURE_SIDE = 64, // px: small, so that filling the picture does not hide the cost of searching
    QUERY_RANGE = 24,  // px, which reaches some ten things
    MAX_FOUND = 64,
    NAME_SIZE = 24
};

// The calls. Each works among the first few idle things, so it touches the same ones in both worlds.

static silt_point among_things(const idle_world *idle)
{
    return idle_place(idle->kind, FEW / 4 + 1);
}

static silt_status step(void *context)
{
    const idle_world *idle = context;
    return idle->kind == IDLE_PARTICLES ? SILT_OK : silt_world_step(idle->world);
}

static silt_status edit(void *context)
{
    idle_world *idle = context;
    ATTEMPT(idle_world_replace_one(idle));
    silt_blast blast;
    silt_blast_init(&blast, sizeof blast, (silt_point){IDLE_LEFT / 2.0, IDLE_LEFT / 4.0}, 1);
    ATTEMPT(silt_explode(idle->world, &blast, NULL, NULL, 0, 0, NULL));
    ATTEMPT(silt_particles_push(idle->world, among_things(idle), QUERY_RANGE, (silt_vec){0, 0}));
    return step(idle);
}

static silt_status query(void *context)
{
    const idle_world *idle = context;
    const silt_point at = among_things(idle);
    silt_body found[MAX_FOUND];
    uint32_t count;
    ATTEMPT(silt_query_circle(idle->world, at, QUERY_RANGE, SILT_ALL_CATEGORIES, found, MAX_FOUND, &count));
    ATTEMPT(silt_query_nearest(idle->world, at, QUERY_RANGE, SILT_ALL_CATEGORIES, 0, found));

    silt_ray ray;
    silt_hit hit;
    silt_ray_init(&ray, sizeof ray, at, (silt_point){at.x + QUERY_RANGE, at.y + QUERY_RANGE});
    ATTEMPT(silt_cast(idle->world, &ray, &hit, sizeof hit));

    silt_targeting targeting;
    silt_targeting_init(&targeting, sizeof targeting, SILT_ALL_CATEGORIES);
    const silt_seeker seeker = {.position = at, .range = QUERY_RANGE};
    ATTEMPT(silt_find_targets(idle->world, &targeting, &seeker, sizeof seeker, 1, found));

    silt_particle particles[MAX_FOUND];
    const silt_rect rect = {(int32_t)at.x, (int32_t)at.y, QUERY_RANGE, QUERY_RANGE};
    return silt_particles_read(idle->world, rect, particles, sizeof *particles, MAX_FOUND, &count);
}

static silt_status draw(void *context)
{
    const idle_world *idle = context;
    uint8_t rgba[PICTURE_SIDE][PICTURE_SIDE * 4];
    silt_view view;
    silt_view_init(&view, sizeof view, PICTURE_SIDE, PICTURE_SIDE);
    view.origin = among_things(idle);
    return silt_draw(idle->world, &view, rgba[0], sizeof *rgba);
}

static silt_status hash(void *context)
{
    const idle_world *idle = context;
    ATTEMPT(step(context));
    (void)silt_world_hash(idle->world);
    return SILT_OK;
}

static silt_status roll_back(void *context)
{
    const idle_world *idle = context;
    silt_checkpoint checkpoint;
    ATTEMPT(silt_checkpoint_take(idle->world, &checkpoint));
    ATTEMPT(step(context));
    ATTEMPT(silt_checkpoint_restore(idle->world, checkpoint));
    return silt_checkpoint_release(idle->world, checkpoint);
}

// The study

static const struct {
    const char *name;
    timed_job *job;
    bool needs_steps; // so it is left out for particles, which every step visits
} CALLS[] = {{"step", step, true}, {"query", query, false},       {"draw", draw, false},
             {"hash", hash, true}, {"rollback", roll_back, true}, {"edit", edit, false}};

enum {
    CALL_COUNT = sizeof CALLS / sizeof *CALLS
};

_Static_assert(CALL_COUNT *IDLE_KIND_COUNT <= MAX_MICROBENCHMARK_ROWS, "each call and kind has a row");

static const char *row_name(idle_kind kind, uint32_t call)
{
    static const char *const KINDS[IDLE_KIND_COUNT] = {
        "sleepers", "statics", "sensors", "reporters", "walkers", "routes", "joints", "tiles", "particles"};
    static char names[IDLE_KIND_COUNT][CALL_COUNT][NAME_SIZE]; // rows outlive the study
    (void)snprintf(names[kind][call], NAME_SIZE, "%s.%s", KINDS[kind], CALLS[call].name);
    return names[kind][call];
}

// The first call is not timed, because it builds the indices and the caches that later ones keep up to date.
static silt_status time_call(const bench_context *bench, bench_row *row, timed_job *job, idle_world *idle)
{
    ATTEMPT(job(idle));
    return bench_time(bench, row, job, idle);
}

static silt_status compare_calls(bench_context *bench, idle_world *few, idle_world *many)
{
    // As in a game that rolls back, an older checkpoint is always held.
    silt_checkpoint older;
    ATTEMPT(silt_checkpoint_take(few->world, &older));
    ATTEMPT(silt_checkpoint_take(many->world, &older));
    for (uint32_t call = 0; call < CALL_COUNT; call++) {
        if (CALLS[call].needs_steps && many->kind == IDLE_PARTICLES)
            continue;
        bench_row *row = bench_add_row(bench, row_name(many->kind, call), MANY), baseline = *row;
        baseline.engine = "1,000";
        ATTEMPT(time_call(bench, &baseline, CALLS[call].job, few));
        ATTEMPT(time_call(bench, row, CALLS[call].job, many));
        compare_rows(row, &baseline);
    }
    return SILT_OK;
}

silt_status bench_idle(bench_context *bench)
{
    silt_status status = SILT_OK;
    for (idle_kind kind = 0; kind < IDLE_KIND_COUNT && status == SILT_OK; kind++) {
        idle_world few = {0}, many = {0};
        silt_stats stats = {0};
        status = idle_world_create(&few, &bench->host, kind, FEW);
        if (status == SILT_OK)
            status = idle_world_create(&many, &bench->host, kind, MANY);
        if (status == SILT_OK)
            status = silt_world_get_stats(many.world, &stats, sizeof stats);
        if (status == SILT_OK)
            status = compare_calls(bench, &few, &many);
        bench->simd = stats.simd;
        idle_world_destroy(&few);
        idle_world_destroy(&many);
    }
    return status;
}
