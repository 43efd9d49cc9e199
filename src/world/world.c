// A world's life, settings and figures.
#include "world/world.h"

enum {
    // Raised whenever a change makes some world step to different bits.
    SIMULATION_REVISION = 1,
    MAX_SUBSTEPS = 64
};

static const double MAX_GRAVITY = 1e5;

const char *silt_version_string(void)
{
    return SILT_VERSION;
}

uint32_t silt_simulation_revision(void)
{
    return SIMULATION_REVISION;
}

static silt_host default_host(void)
{
    return (silt_host){.struct_size = sizeof(silt_host),
                       .threads = min_u(sl_usable_cores(), SILT_MAX_THREADS),
                       .memory_budget = SILT_NO_BUDGET};
}

static const silt_world_config DEFAULT_CONFIG = {
    .struct_size = sizeof(silt_world_config),
    .width = 1024,
    .height = 768,
    .seed = 1,
    .gravity = {0, 400},
    .step_seconds = 1.0F / 60,
    .substeps = 4,
    .sleep = 1,
    .particle_size = 2,
    .settle = 1,
    .splash = 1,
    .splash_budget = 60000,
    .particle_limit = SILT_MAX_PARTICLES,
};

void silt_host_init(silt_host *host, size_t size)
{
    const silt_host defaults = default_host();
    sl_struct_out(host, size, &defaults, sizeof defaults);
}

void silt_world_config_init(silt_world_config *config, size_t size)
{
    sl_struct_out(config, size, &DEFAULT_CONFIG, sizeof DEFAULT_CONFIG);
}

silt_status sl_check_config(const silt_world_config *config)
{
    TRY(sl_check_range("width", config->width, 1, SILT_MAX_WORLD_SIZE));
    TRY(sl_check_range("height", config->height, 1, SILT_MAX_WORLD_SIZE));
    TRY(sl_check_range("edges", config->edges, SILT_EDGES_SOLID, SILT_EDGES_OPEN));
    TRY(sl_check_vec("gravity", config->gravity, MAX_GRAVITY));
    TRY(sl_check_range("step_seconds", config->step_seconds, 0.001F, 0.1F));
    TRY(sl_check_range("substeps", config->substeps, 1, MAX_SUBSTEPS));
    if (config->particle_size > 8 || count_bits(config->particle_size) != 1)
        return FAIL(SILT_ERROR_ARGUMENT, "particle_size is %u, not 1, 2, 4 or 8", config->particle_size);
    TRY(sl_check_range("settle", config->settle, 0, 1));
    TRY(sl_check_range("splash", config->splash, 0, 1));
    TRY(sl_check_range("splash_budget", config->splash_budget, 0, SILT_MAX_PARTICLES));
    TRY(sl_check_range("particle_limit", config->particle_limit, 0, SILT_MAX_PARTICLES));
    return sl_check_range("sleep", config->sleep, 0, 1);
}

silt_status sl_check_in_world(const silt_world *world, const char *name, silt_point point)
{
    TRY(sl_check_range(name, point.x, 0, world->config.width));
    return sl_check_range(name, point.y, 0, world->config.height);
}

static silt_status start_parts(silt_world *world, const silt_host *host)
{
    const silt_world_config *config = &world->config;
    TRY(sl_jobs_init(&world->jobs, &world->heap, host));
    TRY(sl_terrain_init(&world->terrain, &world->jobs, (box){0, 0, config->width, config->height},
                        config->edges == SILT_EDGES_SOLID));
    world->terrain.pool.budget = host->memory_budget;
    TRY(sl_sand_init(&world->sand, &world->terrain, (cover_source){sl_mark_cover, world}));
    TRY(sl_particles_init(&world->particles, &world->terrain, (int32_t)config->particle_size));
    return sl_bodies_init(&world->bodies, &world->jobs, &world->terrain);
}

silt_status silt_world_create(const silt_world_config *config, const silt_host *host, silt_world **world)
{
    ENTER(world);
    silt_world_config rules = DEFAULT_CONFIG;
    silt_host machine = default_host();
    TRY(sl_struct_in("config", &rules, sizeof rules, config));
    if (host)
        TRY(sl_struct_in("host", &machine, sizeof machine, host));
    TRY(sl_check_config(&rules));

    heap heap;
    TRY(sl_heap_init(&heap, &machine.allocator));
    silt_world *created = sl_alloc_zeroed(&heap, sizeof *created);
    if (!created)
        return FAIL_MEMORY();
    created->heap = heap;
    created->config = rules;
    const silt_status status = start_parts(created, &machine);
    if (status == SILT_OK)
        *world = created;
    else
        silt_world_destroy(created);
    return status;
}

void silt_world_destroy(silt_world *world)
{
    if (!world)
        return;
    sl_world_free_checkpoints(world);
    sl_particles_free(&world->particles);
    sl_target_query_free(&world->target_query, &world->heap);
    sl_bodies_free(&world->bodies);
    sl_sand_free(&world->sand);
    sl_terrain_free(&world->terrain);
    sl_jobs_free(&world->jobs);
    heap heap = world->heap;
    sl_free(&heap, world, sizeof *world);
}

silt_status silt_world_set_gravity(silt_world *world, silt_vec gravity)
{
    ENTER(world);
    TRY(sl_check_vec("gravity", gravity, MAX_GRAVITY));
    if (gravity.x == world->config.gravity.x && gravity.y == world->config.gravity.y)
        return SILT_OK;
    world->config.gravity = gravity;
    sl_terrain_wake(&world->terrain, world->terrain.bounds);
    sl_bodies_wake_near(&world->bodies, world->terrain.bounds);
    return SILT_OK;
}

silt_status silt_world_set_threads(silt_world *world, uint32_t threads)
{
    REQUIRE(world);
    return sl_jobs_set_threads(&world->jobs, threads);
}

silt_status silt_world_get_config(const silt_world *world, silt_world_config *config, size_t size)
{
    REQUIRE(world);
    REQUIRE(config);
    sl_struct_out(config, size, &world->config, sizeof world->config);
    return SILT_OK;
}

silt_status silt_world_get_stats(const silt_world *world, silt_stats *stats, size_t size)
{
    REQUIRE(world);
    REQUIRE(stats);
    const silt_stats figures = {
        .step = world->step,
        .bodies = world->bodies.count,
        .awake_bodies = world->bodies.sets[SET_AWAKE].living + world->bodies.sets[SET_PROJECTILES].living,
        .awake_tiles = sl_sand_awake_tiles(&world->sand),
        .memory_bytes = world->heap.bytes,
        .threads = world->jobs.threads,
        .simd = world->jobs.simd,
        .particles = world->particles.living,
    };
    sl_record_out(stats, size, 0, &figures, sizeof figures);
    return SILT_OK;
}

silt_status silt_profile_get_phases(const silt_world *world, silt_phase_time *phases, size_t stride,
                                    uint32_t capacity, uint32_t *count)
{
    REQUIRE(world);
    const profile *profile = &world->jobs.profile;
    return sl_records_out(phases, stride, capacity, count, profile->phases, sizeof *profile->phases,
                          profile->phase_count);
}

silt_status silt_profile_set_tracing(silt_world *world, bool tracing)
{
    REQUIRE(world);
    world->jobs.profile.tracing = tracing;
    return SILT_OK;
}

silt_status silt_profile_get_blocks(const silt_world *world, silt_trace_block *blocks, size_t stride,
                                    uint32_t capacity, uint32_t *count)
{
    REQUIRE(world);
    const profile *profile = &world->jobs.profile;
    return sl_records_out(blocks, stride, capacity, count, profile->blocks.at, sizeof *profile->blocks.at,
                          profile->blocks.count);
}
