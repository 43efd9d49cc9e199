// Particle liquid by itself.
#include "pools.h"
#include "validate/experiments.h"

#include <stdlib.h>

Test(flow, dam_break_leads_the_experiment_by_under_a_fifth)
{
    surge_point surge[SURGE_POINTS];
    OK(break_dam(surge));
    for (int i = 0; i < MEASURED_SURGE_POINTS; i++)
        NEAR(front_at(surge, MARTIN_MOYCE[i].time) / MARTIN_MOYCE[i].front, 1.1, 0.1);
}

Test(flow, tank_sloshes_at_the_period_of_linear_theory)
{
    outcome period;
    OK(slosh(304, 120, &period));
    NEAR(period.measured / period.expected, 1, 0.02);
}

Test(flow, column_400_particles_deep_keeps_its_volume)
{
    outcome height;
    OK(stand_column(1600, &height));
    NEAR(height.measured / height.expected, 1, 0.01);
}

Test(flow, splash_dies_down_to_the_same_volume)
{
    silt_world *world = new_tank(100, 300, 2);
    pour(world, SILT_WATER, 0, 200, 50, 100);
    run(world, 40 * RATE);
    const crowd water = crowd_of(world, SILT_WATER);
    NEAR(2 * (300 - water.y), 50, 2);
    cr_assert_lt(water.mean_speed, 5);
    silt_world_destroy(world);
}

Test(flow, still_tank_counts_as_at_rest)
{
    silt_world *world = new_tank(64, 64, 2);
    pour(world, SILT_WATER, 0, 32, 64, 32);
    run(world, 1);
    cr_assert(!silt_world_at_rest(world));
    run(world, RATE);
    cr_assert(silt_world_at_rest(world));
    silt_world_destroy(world);
}

Test(flow, thin_wall_holds_liquid_and_pressure_at_every_offset_and_size)
{
    for (int32_t i = 0; i < 8; i++) {
        const int32_t size = 1 << i % 4, wall = 16 * size + i, height = 32 * size;
        silt_world *world = new_tank(2 * wall + 1, height + 16, (uint32_t)size);
        paint(world, SILT_STEEL, wall, 0, 1, height + 16);
        pour(world, SILT_WATER, 0, 16, wall, height);
        pour(world, SILT_OIL, wall + 1, 16 + height * 3 / 4, wall, height / 4);
        run(world, 3 * RATE);
        const crowd deep = crowd_in(world, SILT_WATER, (silt_rect){0, 0, wall, height + 16});
        const crowd shallow = crowd_in(world, SILT_OIL, (silt_rect){wall + 1, 0, wall, height + 16});
        cr_assert_eq(deep.pixels, wall * height);
        cr_assert_eq(shallow.pixels, wall * height / 4);
        NEAR(2 * (height + 16 - shallow.y), height / 4.0, size);
        silt_world_destroy(world);
    }
}

Test(flow, nothing_leaves_a_diagonal_wall_at_any_speed)
{
    silt_world *world = new_tank(300, 300, 2);
    paint_diamond(world, 150, 150, 90);
    uint64_t random = 1;
    for (int step = 0; step < 4 * RATE; step++) {
        const double speed = step % 8 == 0 ? 30000 : 500;
        emit(world, step % 5 ? SILT_WATER : SILT_SAND, (silt_point){uniform(&random, 130, 170), 150},
             (silt_vec){(float)uniform(&random, -speed, speed), (float)uniform(&random, -speed, speed)});
        run(world, 1);
    }
    uint32_t count;
    silt_particle *particles = read_particles(world, whole(world), &count);
    cr_assert_eq(count, 4 * RATE);
    for (uint32_t i = 0; i < count; i++)
        cr_assert_lt(fabs(floor(particles[i].position.x) - 150) + fabs(floor(particles[i].position.y) - 150),
                     90);
    free(particles);
    silt_world_destroy(world);
}

Test(flow, drops_run_down_a_diagonal_wall)
{
    silt_world *world = new_tank(300, 300, 2);
    paint_diamond(world, 150, 150, 120);
    pour(world, SILT_WATER, 70, 130, 40, 40);
    run(world, 15 * RATE);
    NEAR(crowd_in(world, SILT_WATER, (silt_rect){0, 200, 300, 100}).pixels, 1600, 0);
    silt_world_destroy(world);
}

Test(flow, drops_leave_the_side_corners_of_a_diamond)
{
    silt_world *world = new_tank(100, 100, 2);
    paint_diamond(world, 50, 50, 40);
    for (int step = 0; step < 4; step++) {
        emit(world, SILT_WATER, (silt_point){89.7 - step, 50.5 + step}, (silt_vec){0, 0});
        emit(world, SILT_WATER, (silt_point){11.3 + step, 50.5 + step}, (silt_vec){0, 0});
    }
    run(world, 10 * RATE);
    cr_assert_eq(crowd_in(world, SILT_WATER, (silt_rect){0, 60, 100, 40}).count, 8);
    silt_world_destroy(world);
}

Test(flow, pressure_levels_a_u_tube)
{
    silt_world *world = new_tank(200, 260, 4);
    paint(world, SILT_STEEL, 40, 0, 120, 220);
    pour(world, SILT_WATER, 0, 220, 200, 40);
    pour(world, SILT_WATER, 0, 60, 40, 160);
    run(world, 10 * RATE);
    double rise = 0;
    for (int sample = 0; sample < 100; sample++) {
        run(world, 7);
        rise += crowd_in(world, SILT_WATER, (silt_rect){160, 0, 40, 220}).pixels / 40.0 / 100;
    }
    NEAR(rise, 80, 6);
    silt_world_destroy(world);
}

Test(flow, oil_rises_through_water_that_lies_level_on_it)
{
    silt_world *world = new_tank(96, 120, 2);
    pour(world, SILT_OIL, 0, 88, 96, 32);
    pour(world, SILT_WATER, 0, 56, 96, 32);
    run(world, 15 * RATE);
    NEAR(crowd_of(world, SILT_OIL).y, 72, 2);
    NEAR(crowd_of(world, SILT_WATER).y, 104, 2);
    silt_world_destroy(world);
}

static double run_out(uint32_t material)
{
    silt_world *world = new_tank(600, 100, 2);
    pour(world, material, 0, 20, 40, 80);
    run(world, RATE);
    const double distance = crowd_of(world, material).right - 40;
    silt_world_destroy(world);
    return distance;
}

Test(flow, lava_creeps)
{
    const double lava = run_out(SILT_LAVA);
    cr_assert_gt(lava, 5);
    cr_assert_lt(lava, run_out(SILT_WATER) / 4);
}

Test(flow, blob_spawned_twice_spreads_at_under_its_width_a_second)
{
    silt_world *world = new_tank(400, 400, 2);
    OK(silt_world_set_gravity(world, (silt_vec){0, 0}));
    pour(world, SILT_WATER, 150, 150, 100, 100);
    pour(world, SILT_WATER, 150, 150, 100, 100);
    for (int step = 0; step < 2 * RATE; step++) {
        run(world, 1);
        cr_assert_lt(crowd_of(world, SILT_WATER).fastest, 100);
    }
    NEAR(crowd_in(world, SILT_WATER, (silt_rect){175, 175, 50, 50}).pixels, 2500, 250);
    silt_world_destroy(world);
}

Test(flow, liquid_squeezed_in_a_sealed_pocket_stays_calm)
{
    silt_world *world = new_tank(200, 200, 2);
    paint(world, SILT_STEEL, 0, 0, 200, 200);
    paint_disc(world, SILT_AIR, 100, 100, 30);
    for (int i = 0; i < 3; i++)
        pour(world, SILT_WATER, 60, 60, 80, 80);
    const int poured = crowd_of(world, SILT_WATER).pixels;
    run(world, 10 * RATE);
    const crowd water = crowd_in(world, SILT_WATER, (silt_rect){70, 70, 60, 60});
    cr_assert_eq(water.pixels, poured);
    cr_assert_lt(water.mean_speed, 20);
    cr_assert_lt(water.fastest, 200);
    silt_world_destroy(world);
}

static void add_pool(silt_world *world, int32_t x, int32_t y)
{
    paint(world, SILT_STEEL, x, y, 272, 208);
    paint(world, SILT_AIR, x + 8, y, 256, 200);
    pour(world, SILT_WATER, x + 8, y + 104, 128, 96);
}

Test(flow, pools_at_opposite_corners_flow_and_cost_as_they_do_side_by_side)
{
    const int32_t places[] = {512, SILT_MAX_WORLD_SIZE - 512};
    uint64_t bytes[2];
    for (int i = 0; i < 2; i++) {
        silt_world *world = new_tank(SILT_MAX_WORLD_SIZE, SILT_MAX_WORLD_SIZE, 2);
        add_pool(world, 0, 0);
        add_pool(world, places[i], places[i]);
        run(world, 30);
        const crowd near = crowd_in(world, SILT_WATER, (silt_rect){0, 0, 272, 208});
        const crowd far = crowd_in(world, SILT_WATER, (silt_rect){places[i], places[i], 272, 208});
        NEAR(far.x - places[i], near.x, 0.5);
        NEAR(far.y - places[i], near.y, 0.5);
        bytes[i] = stats_of(world).memory_bytes;
        silt_world_destroy(world);
    }
    cr_assert_lt(bytes[1], bytes[0] + bytes[0] / 4);
}

Test(flow, particle_takes_under_100_bytes)
{
    silt_world *world = new_tank(8000, 1200, 4);
    const uint64_t empty = stats_of(world).memory_bytes;
    pour(world, SILT_WATER, 0, 800, 4000, 400);
    run(world, 2 * RATE);
    const uint64_t each = (stats_of(world).memory_bytes - empty) / stats_of(world).particles;
    cr_assert_leq(each, 100, "%d bytes", (int)each);
    silt_world_destroy(world);
}

Test(flow, pushed_pool_grows_calm)
{
    silt_world *world = new_tank(120, 100, 2);
    pour(world, SILT_WATER, 0, 60, 120, 40);
    OK(silt_particles_push(world, (silt_point){60, 70}, 20, (silt_vec){100, 0}));
    run(world, 40 * RATE);
    const crowd water = crowd_of(world, SILT_WATER);
    cr_assert_lt(water.fastest, 14);
    cr_assert_lt(water.mean_speed, 2);
    NEAR(water.y, 80, 0.5);
    silt_world_destroy(world);
}

Test(flow, thin_jet_stays_narrow)
{
    silt_world *world = new_tank(100, 400, 2);
    paint(world, SILT_STEEL, 0, 100, 47, 2);
    paint(world, SILT_STEEL, 53, 100, 47, 2);
    pour(world, SILT_WATER, 0, 20, 100, 80);
    run(world, RATE / 2);
    int all = 0, near = 0;
    for (int i = 0; i < 4; i++) {
        run(world, RATE / 3);
        all += crowd_in(world, SILT_WATER, (silt_rect){0, 150, 100, 50}).count;
        near += crowd_in(world, SILT_WATER, (silt_rect){40, 150, 20, 50}).count;
    }
    cr_assert_gt(near, 0.9 * all, "%d of %d", near, all);
    silt_world_destroy(world);
}

Test(flow, lone_drops_take_no_grid)
{
    silt_world *world = new_tank(1000, 1000, 2);
    const uint64_t empty = stats_of(world).memory_bytes;
    for (int y = 8; y < 800; y += 16)
        for (int x = 8; x < 1000; x += 16)
            emit(world, SILT_WATER, (silt_point){x, y}, (silt_vec){0, 100});
    run(world, 2);
    // A block of the grid takes about 5,000 bytes, and these drops lie four to a block.
    cr_assert_lt((stats_of(world).memory_bytes - empty) / stats_of(world).particles, 300);
    silt_world_destroy(world);
}
