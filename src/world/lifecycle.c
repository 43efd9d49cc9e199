#include "world/lifecycle.h"

#include "coupling/layer.h"
#include "particles/freezing.h"
#include "world/state.h"

silt_status sl_world_init_contents(silt_world *world, const silt_world_config *settings,
                                   uint64_t memory_budget)
{
    world->config = *settings;
    const silt_world_config *config = &world->config;
    world->coupling = (coupling){.heap = &world->heap,
                                 .jobs = &world->jobs,
                                 .config = config,
                                 .step = &world->step,
                                 .terrain = &world->terrain,
                                 .sand = &world->sand,
                                 .bodies = &world->bodies,
                                 .particles = &world->particles};
    sl_coupling_init(&world->coupling);
    TRY(sl_terrain_init(&world->terrain, &world->jobs, (box){0, 0, config->width, config->height},
                        config->edges));
    world->terrain.cuts.enabled = &config->collapse;
    world->terrain.pages.budget = memory_budget;
    TRY(sl_sand_init(&world->sand, &world->terrain, sl_coupling_barriers(&world->coupling)));
    TRY(sl_particles_init(&world->particles, &world->terrain, (int32_t)config->particle_size));
    if (!sl_init_frozen_particles(&world->particles, &world->frozen_particles))
        return FAIL_MEMORY();
    return sl_bodies_init(&world->bodies, &world->jobs, &world->terrain, &world->config);
}

silt_status sl_world_create(const silt_world_config *config, const silt_host *host, silt_world **world)
{
    heap heap;
    TRY(sl_heap_init(&heap, &host->allocator));
    silt_world *created = sl_alloc_zeroed(&heap, sizeof *created);
    if (!created)
        return FAIL_MEMORY();
    created->heap = heap;
    silt_status status = sl_jobs_init(&created->jobs, &created->heap, host);
    if (status == SILT_OK)
        status = sl_world_init_contents(created, config, host->memory_budget);
    if (status == SILT_OK)
        *world = created;
    else
        sl_world_destroy(created);
    return status;
}

void sl_world_free_contents(silt_world *world)
{
    if (!world->coupling.heap)
        return;
    sl_world_free_tables(world);
    sl_coupling_free(&world->coupling);
    sl_particles_free(&world->particles);
    sl_particles_free(&world->frozen_particles);
    sl_target_query_free(&world->target_query, &world->heap);
    sl_joint_grid_free(&world->joint_grid, &world->heap);
    sl_bodies_free(&world->bodies);
    sl_sand_free(&world->sand);
    sl_terrain_free(&world->terrain);
}

void sl_world_swap_contents(silt_world *world, silt_world *aside)
{
    uint8_t *own = (uint8_t *)world, *other = (uint8_t *)aside;
    for (size_t i = offsetof(silt_world, config); i < sizeof *world; i++)
        SWAP(own[i], other[i]);
}

void sl_world_destroy(silt_world *world)
{
    sl_world_free_contents(world);
    sl_jobs_free(&world->jobs);
    heap heap = world->heap;
    sl_free(&heap, world, sizeof *world);
}
