// The public functions of world.h.
#include "api/arguments.h"
#include "bodies/freezing.h"
#include "state/capture.h"
#include "state/checkpoint.h"
#include "state/hash.h"
#include "terrain/active.h"
#include "terrain/cuts.h"
#include "world/config.h"
#include "world/lifecycle.h"
#include "world/step.h"

void silt_host_init(silt_host *host, size_t size)
{
    const silt_host defaults = sl_default_host();
    sl_struct_out(host, size, &defaults, sizeof defaults);
}

void silt_world_config_init(silt_world_config *config, size_t size)
{
    sl_struct_out(config, size, &sl_default_config, sizeof sl_default_config);
}

silt_status silt_world_create(const silt_world_config *config, const silt_host *host, silt_world **world)
{
    ENTER(world);
    silt_world_config whole_config = sl_default_config;
    silt_host whole_host = sl_default_host();
    TRY(sl_struct_in("config", &whole_config, sizeof whole_config, config));
    if (host)
        TRY(sl_struct_in("host", &whole_host, sizeof whole_host, host));
    TRY(sl_check_config(&whole_config));
    return sl_world_create(&whole_config, &whole_host, world);
}

void silt_world_destroy(silt_world *world)
{
    if (!world)
        return;
    while (world->captures)
        sl_capture_release(world->captures);
    sl_world_free_checkpoints(world);
    sl_world_destroy(world);
}

silt_status silt_world_step(silt_world *world)
{
    ENTER(world);
    return sl_world_step(world);
}

silt_status silt_world_set_gravity(silt_world *world, silt_vec gravity)
{
    ENTER(world);
    TRY(sl_check_gravity(gravity));
    sl_world_set_gravity(world, gravity);
    return SILT_OK;
}

silt_status silt_world_set_wind(silt_world *world, silt_vec wind)
{
    ENTER(world);
    TRY(sl_check_wind(wind));
    sl_world_set_wind(world, wind);
    return SILT_OK;
}

silt_status silt_world_set_collapse(silt_world *world, bool collapse)
{
    REQUIRE(world);
    world->config.collapse = collapse;
    if (!collapse)
        sl_cuts_truncate(&world->terrain, 0);
    return SILT_OK;
}

silt_status silt_world_set_threads(silt_world *world, uint32_t threads)
{
    REQUIRE(world);
    return sl_jobs_set_threads(&world->jobs, threads);
}

silt_status silt_world_set_user_data(silt_world *world, const void *bytes, size_t size)
{
    REQUIRE(world);
    if (size > 0)
        REQUIRE(bytes);
    if (size > SILT_MAX_USER_DATA)
        return FAIL(SILT_ERROR_LIMIT, "a world holds at most %d bytes of user data", SILT_MAX_USER_DATA);
    if (!ARRAY_RESIZE(&world->heap, world->user_data, size))
        return FAIL_MEMORY();
    if (size > 0)
        memcpy(world->user_data.at, bytes, size);
    return SILT_OK;
}

silt_status silt_world_get_user_data(const silt_world *world, void *buffer, size_t capacity, size_t *size)
{
    REQUIRE(world);
    if (capacity > 0)
        REQUIRE(buffer);
    const uint32_t length = world->user_data.count;
    if (size)
        *size = length;
    if (length > capacity)
        return FAIL(SILT_ERROR_BUFFER, "the user data has %u bytes, and there is room for %zu", length,
                    capacity);
    if (length > 0)
        memcpy(buffer, world->user_data.at, length);
    return SILT_OK;
}

silt_status silt_world_get_config(const silt_world *world, silt_world_config *config, size_t size)
{
    REQUIRE(world);
    REQUIRE(config);
    sl_struct_out(config, size, &world->config, sizeof world->config);
    return SILT_OK;
}

static uint32_t count_awake_bodies(const bodies *bodies)
{
    const body_set *projectiles = &bodies->sets[SET_PROJECTILES];
    uint32_t count = bodies->sets[SET_AWAKE].living + projectiles->living;
    for (uint32_t i = 0; terrain_has_active_regions(bodies->terrain) && i < projectiles->bodies.count; i++)
        count -= sl_body_is_frozen(bodies, &projectiles->bodies.at[i]);
    return count;
}

silt_status silt_world_get_stats(const silt_world *world, silt_stats *stats, size_t size)
{
    ENTER(world);
    REQUIRE(stats);
    const silt_stats figures = {
        .step = world->step,
        .bodies = world->bodies.count,
        .awake_bodies = count_awake_bodies(&world->bodies),
        .awake_tiles = sl_sand_awake_tiles(&world->sand),
        .memory_bytes = world->heap.bytes,
        .threads = world->jobs.threads,
        .simd = world->jobs.simd,
        .particles = (uint64_t)world->particles.living + world->frozen_particles.living,
    };
    sl_record_out(stats, size, 0, &figures, sizeof figures);
    return SILT_OK;
}

uint64_t silt_world_hash(silt_world *world)
{
    return world ? sl_hash_world(world) : 0;
}
