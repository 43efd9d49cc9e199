// The order of a step.
#include "base/random.h"
#include "coupling/exchange.h"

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

// The particles' pressure is found first and they move last, so that it pushes the bodies and they then avoid
// them.
static void move_circles(silt_world *world, const step_rules *rules)
{
    particles *particles = &world->particles;
    const bool flowing = sl_particles_solve_pressure(particles, rules, sl_colliders_before_step(world));
    if (flowing)
        sl_particles_visit_immersions(particles, sl_feel_particles, world);
    sl_bodies_step(&world->bodies, rules);
    if (flowing) {
        sl_particles_move(particles, world->config.settle, sl_colliders_after_step(world));
        sl_run_particle_commands(world);
    }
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

    sl_splash(world);
    sl_world_after_edit(world);
    move_circles(world, &rules);
    sl_stir(world);
    sl_sand_step(&world->sand, &rules);
    sl_sand_visit_detonations(&world->sand, sl_detonate, world);
    sl_world_after_edit(world);
    sl_watch_liquid(world);
    sl_bodies_sort_events(&world->bodies);

    sl_jobs_end_step(&world->jobs);
    world->step++;
    sl_world_after_step(world);
    if (world->heap.refused)
        return FAIL(SILT_ERROR_MEMORY, "out of memory: part of the step was skipped, so lockstep is lost");
    return SILT_OK;
}
