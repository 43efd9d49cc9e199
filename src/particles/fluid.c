// Preparing and freeing the working memory of the particles' step.
#include "particles/fluid.h"

static void open_every_cell(walls *walls)
{
    for (int i = 0; i < CELLS; i++) {
        for (int side = LEFT; side <= DOWN; side++)
            walls->open[side].at[i] = 1;
        for (int corner = 0; corner < CORNERS; corner++)
            walls->open_volume[corner].at[i] = 1.0F / CORNERS;
    }
}

void sl_fluid_begin_step(particles *particles, const step_rules *rules, collider_source source)
{
    fluid *fluid = particles->fluid;
    fluid->particles = particles;
    fluid->heap = particles->terrain->heap;
    fluid->rules = *rules;
    fluid->colliders = source;
    fluid->width = 2 * particles->size;
    fluid->shift = lowest_bit((uint64_t)fluid->width);
    fluid->coupled_bodies.count = fluid->command_workspaces = 0;
    sl_material_table_update(&fluid->materials, &particles->terrain->materials, rules->seconds);
    const bool initialized = fluid->open_walls.open[LEFT].at[0] > 0;
    if (!initialized)
        open_every_cell(&fluid->open_walls);
}

void sl_fluid_release(fluid *fluid, heap *heap)
{
    for (uint32_t i = 0; i < fluid->workspaces.capacity; i++) {
        workspace *space = &fluid->workspaces.at[i];
        ARRAY_FREE(heap, space->destinations);
        ARRAY_FREE(heap, space->colliders);
        ARRAY_FREE(heap, space->pebbles.list);
        ARRAY_FREE(heap, space->boundary_rows);
        ARRAY_FREE(heap, space->patches);
        ARRAY_FREE(heap, space->commands);
    }
    for (int level = 0; level < MAX_MULTIGRID_LEVELS; level++) {
        ARRAY_FREE(heap, fluid->levels[level].keys);
        ARRAY_FREE(heap, fluid->levels[level].children);
        ARRAY_FREE(heap, fluid->levels[level].blocks);
    }

    ARRAY_FREE(heap, fluid->destinations);
    ARRAY_FREE(heap, fluid->order);
    ARRAY_FREE(heap, fluid->scratch);
    ARRAY_FREE(heap, fluid->runs);
    ARRAY_FREE(heap, fluid->run_jobs);
    ARRAY_FREE(heap, fluid->blocks);
    ARRAY_FREE(heap, fluid->wall_keys);
    ARRAY_FREE(heap, fluid->old_wall_keys);
    ARRAY_FREE(heap, fluid->walls);
    ARRAY_FREE(heap, fluid->free_walls);
    ARRAY_FREE(heap, fluid->next_pressure_cache);
    ARRAY_FREE(heap, fluid->workspaces);
    ARRAY_FREE(heap, fluid->coupled_bodies);
    ARRAY_FREE(heap, fluid->body_of_slot);
    ARRAY_FREE(heap, fluid->body_sums);
    fluid->command_workspaces = 0;
}

// A spare tenth avoids reallocating in every step while the liquid spreads.
bool sl_reserve_blocks(fluid *fluid, uint32_t count)
{
    if (count < fluid->blocks.capacity)
        return true;
    ARRAY_FREE(fluid->heap, fluid->blocks);
    if (!ARRAY_RESERVE(fluid->heap, fluid->blocks, count + count / 10 + 1) || !fluid->blocks.at)
        return false;
    fluid->blocks.at[0] = (block){.walls = &fluid->closed_walls, .cover = &fluid->no_cover};
    return true;
}
