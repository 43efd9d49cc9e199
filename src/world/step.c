// The order of a step.
#include "base/random.h"
#include "world/world.h"

void sl_world_after_edit(silt_world *world)
{
    for (tile *tile; (tile = terrain_take(&world->terrain, LIST_DISTURBED));) {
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

static bool displace(void *world, const body *body)
{
    sl_displace_pixels(world, body);
    return true;
}

silt_status silt_world_step(silt_world *world)
{
    ENTER(world);
    const silt_world_config *config = &world->config;
    const step_rules rules = {
        .step = world->step,
        .key = hash_join(config->seed, world->step),
        .gravity = config->gravity,
        .seconds = config->step_seconds,
        .substeps = config->substeps,
        .sleep = config->sleep,
    };
    world->heap.refused = false;
    sl_jobs_begin_step(&world->jobs);

    sl_bodies_step(&world->bodies, &rules);
    sl_bodies_visit_stirrers(&world->bodies, displace, world);
    sl_sand_step(&world->sand, &rules);
    sl_world_after_edit(world);

    sl_jobs_end_step(&world->jobs);
    world->step++;
    sl_world_after_step(world);
    if (world->heap.refused)
        return FAIL(SILT_ERROR_MEMORY, "out of memory: part of the step was skipped, so lockstep is lost");
    return SILT_OK;
}
