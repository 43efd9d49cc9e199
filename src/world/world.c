#include "world/world.h"

#include "coupling/layer.h"
#include "terrain/write.h"
#include "world/state.h"

static silt_status init_modules(silt_world *world, const silt_host *host)
{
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
    TRY(sl_jobs_init(&world->jobs, &world->heap, host));
    TRY(sl_terrain_init(&world->terrain, &world->jobs, (box){0, 0, config->width, config->height},
                        config->edges == SILT_EDGES_SOLID));
    world->terrain.pages.budget = host->memory_budget;
    TRY(sl_sand_init(&world->sand, &world->terrain, sl_coupling_barriers(&world->coupling)));
    TRY(sl_particles_init(&world->particles, &world->terrain, (int32_t)config->particle_size));
    return sl_bodies_init(&world->bodies, &world->jobs, &world->terrain);
}

silt_status sl_world_create(const silt_world_config *config, const silt_host *host, silt_world **world)
{
    heap heap;
    TRY(sl_heap_init(&heap, &host->allocator));
    silt_world *created = sl_alloc_zeroed(&heap, sizeof *created);
    if (!created)
        return FAIL_MEMORY();
    created->heap = heap;
    created->config = *config;
    const silt_status status = init_modules(created, host);
    if (status == SILT_OK)
        *world = created;
    else
        sl_world_destroy(created);
    return status;
}

void sl_world_destroy(silt_world *world)
{
    sl_world_free_tables(world);
    sl_coupling_free(&world->coupling);
    sl_particles_free(&world->particles);
    sl_target_query_free(&world->target_query, &world->heap);
    sl_bodies_free(&world->bodies);
    sl_sand_free(&world->sand);
    sl_terrain_free(&world->terrain);
    sl_jobs_free(&world->jobs);
    heap heap = world->heap;
    sl_free(&heap, world, sizeof *world);
}

void sl_world_set_gravity(silt_world *world, silt_vec gravity)
{
    if (gravity.x == world->config.gravity.x && gravity.y == world->config.gravity.y)
        return;
    world->config.gravity = gravity;
    sl_terrain_wake(&world->terrain, world->terrain.bounds);
    sl_bodies_wake_near(&world->bodies, world->terrain.bounds);
}

void sl_world_meet_budget(silt_world *world)
{
    // Phases of a step hold pointers into pages.
    if (!world->jobs.profile.in_step)
        sl_page_store_trim(&world->terrain.pages);
}

void sl_world_after_edit(silt_world *world)
{
    for (tile *tile; (tile = terrain_list_pop(&world->terrain, LIST_DISTURBED));) {
        const box pixels = tile_pixels(tile->at);
        for (int32_t top = 0; top < TILE; top += SUBCELL) {
            const uint64_t row = tile->disturbed >> top & 0xff;
            if (row)
                sl_bodies_wake_near(&world->bodies,
                                    (box){pixels.x0 + lowest_bit(row) * SUBCELL, pixels.y0 + top,
                                          pixels.x0 + (highest_bit(row) + 1) * SUBCELL,
                                          pixels.y0 + top + SUBCELL});
        }
        tile->disturbed = 0;
    }
    sl_world_meet_budget(world);
}
