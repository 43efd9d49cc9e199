// Making, counting, pushing and removing particles.
#include "pools.h"

Test(particles, fill_carries_the_rects_open_pixels_exactly)
{
    for (uint32_t size = 1; size <= 8; size *= 2) {
        silt_world *world = new_tank(100, 100, size);
        paint(world, SILT_STONE, 20, 0, 3, 100);
        pour(world, SILT_WATER, -5, 7, 50, 31);
        cr_assert_eq(crowd_of(world, SILT_WATER).pixels, (45 - 3) * 31);
        silt_world_destroy(world);
    }
}

Test(particles, emit_past_the_limit_says_how_many_it_took)
{
    silt_world_config config = config_for(100, 100);
    config.particle_limit = 30;
    silt_world *world = world_from(&config, 1);
    uint32_t taken;
    OK(silt_particles_fill(world, (silt_rect){0, 0, 10, 10}, SILT_WATER, (silt_vec){0, 0}, &taken));
    cr_assert_eq(taken, 25);
    silt_particle drops[8];
    for (size_t i = 0; i < LENGTH(drops); i++)
        drops[i] = (silt_particle){{50, 50}, {0, 0}, 0x123456, SILT_WATER, 1};
    cr_assert_eq(silt_particles_emit(world, drops, sizeof *drops, LENGTH(drops), &taken), SILT_ERROR_LIMIT);
    cr_assert_eq(taken, 5);
    cr_assert_eq(stats_of(world).particles, 30);
    silt_world_destroy(world);
}

Test(particles, drain_and_push_reach_only_their_area)
{
    silt_world *world = new_tank(100, 100, 2);
    pour(world, SILT_WATER, 0, 0, 100, 20);
    silt_tally removed;
    OK(silt_particles_drain(world, (silt_rect){0, 0, 40, 100}, &removed));
    cr_assert_eq(removed.pixels[SILT_WATER], 800);
    cr_assert_eq(crowd_of(world, SILT_WATER).pixels, 1200);
    OK(silt_particles_push(world, (silt_point){100, 10}, 20, (silt_vec){30, 40}));
    NEAR(crowd_in(world, SILT_WATER, (silt_rect){90, 0, 10, 20}).mean_speed, 50, 1e-3);
    NEAR(crowd_in(world, SILT_WATER, (silt_rect){0, 0, 80, 20}).fastest, 0, 0);
    silt_world_destroy(world);
}

Test(particles, open_edge_removes_what_leaves)
{
    silt_world_config config = config_for(100, 100);
    config.edges = SILT_EDGES_OPEN;
    silt_world *world = world_from(&config, 1);
    pour(world, SILT_WATER, 0, 0, 100, 50);
    run(world, RATE);
    cr_assert_eq(amount_of(world, SILT_WATER), 0);
    silt_world_destroy(world);
}
