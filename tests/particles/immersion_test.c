// Bodies in liquid.
#include "pools.h"
#include "validate/experiments.h"

#include <stdlib.h>

static silt_body add_float(silt_world *world, double x, double y, float radius, float density)
{
    silt_body_def def = ball(x, y, radius);
    def.density = density;
    return add(world, def);
}

Test(immersion, disc_floats_at_archimedes_draught_in_both_forms)
{
    for (int i = 0; i < 4; i++) {
        outcome draught;
        OK(float_disc(i & 1 ? 0.2F : 0.7F, i & 2, &draught));
        NEAR(draught.measured, draught.expected, 0.03);
    }
}

Test(immersion, very_light_body_stays_on_the_water)
{
    for (int as_particles = 0; as_particles < 2; as_particles++) {
        silt_world *world = new_tank(160, 160, 2);
        (as_particles ? pour : paint)(world, SILT_WATER, 0, 100, 160, 60);
        const silt_body bubble = add_float(world, 80, 80, 10, 0.005F);
        run(world, 3 * RATE);
        for (int step = 0; step < 3 * RATE; step++) {
            run(world, 1);
            NEAR(state_of(world, bubble).position.y, 90, 4);
        }
        silt_world_destroy(world);
    }
}

Test(immersion, float_sleeps_and_follows_the_level_down)
{
    silt_world *world = new_cells(200, 200);
    paint(world, SILT_WATER, 0, 100, 200, 100);
    const silt_body cork = add_float(world, 100, 80, 10, 0.5F);
    run_until_settled(world, 20 * RATE);
    NEAR(state_of(world, cork).position.y, 100 - M_PI * 50 / 200, 1);
    paint(world, SILT_AIR, 0, 150, 200, 50);
    run_until_settled(world, 30 * RATE);
    NEAR(state_of(world, cork).position.y, 150 - M_PI * 50 / 200, 1);
    silt_world_destroy(world);
}

static double mean_height_of_raft(silt_world *world, int steps)
{
    silt_body floats[48];
    for (int i = 0; i < 48; i++) {
        const int row = i / 8;
        floats[i] = add_float(world, 8 + i % 8 * 11 + row % 3, 15 + row * 10, 4, 0.5F);
    }
    run(world, steps);
    double mean = 0;
    for (size_t i = 0; i < LENGTH(floats); i++)
        mean += state_of(world, floats[i]).position.y / 48;
    return mean;
}

Test(immersion, raft_of_touching_floats_lies_half_under_in_both_forms)
{
    for (int as_particles = 0; as_particles < 2; as_particles++) {
        silt_world *world = new_tank(100, 140, 2);
        (as_particles ? pour : paint)(world, SILT_WATER, 0, 80, 100, 60);
        NEAR(mean_height_of_raft(world, 25 * RATE), 80 - 48 * M_PI * 8 / 100, 3.5);
        cr_assert_eq(amount_of(world, SILT_WATER), 6000);
        silt_world_destroy(world);
    }
}

Test(immersion, stone_splashes_and_the_lake_closes_over_it)
{
    silt_world *world = new_world(200, 240);
    paint(world, SILT_WATER, 0, 160, 200, 80);
    const silt_body stone = add_float(world, 100, 20, 12, 3);
    run(world, RATE + 5);
    cr_assert_gt(crowd_in(world, SILT_WATER, (silt_rect){0, 0, 200, 150}).pixels, 30);
    run_until_settled(world, 60 * RATE);
    NEAR(state_of(world, stone).position.y, 228, 1);
    const census lake = count_in(world, SILT_WATER, whole(world));
    cr_assert_eq(lake.count, 16000);
    NEAR(lake.top, 160 - M_PI * 144 / 200, 1.5);
    silt_world_destroy(world);
}

Test(immersion, current_carries_a_float)
{
    silt_world *world = new_tank(1200, 100, 4);
    OK(silt_particles_fill(world, (silt_rect){0, 40, 900, 60}, SILT_WATER, (silt_vec){80, 0}, NULL));
    const silt_body cork = add_float(world, 450, 40, 10, 0.5F);
    run(world, RATE);
    NEAR(state_of(world, cork).velocity.x, 70, 15);
    silt_world_destroy(world);
}

Test(immersion, jet_from_any_angle_leaves_nothing_inside_a_body)
{
    silt_world *world = new_tank(400, 400, 2);
    OK(silt_world_set_gravity(world, (silt_vec){0, 0}));
    silt_body_def def = ball(200, 200, 25);
    def.type = SILT_BODY_STATIC;
    add(world, def);
    for (int step = 0; step < 2 * RATE; step++) {
        const double x = cos(step * 0.06), y = sin(step * 0.06);
        const silt_rect nozzle = {194 + (int32_t)(60 * x), 194 + (int32_t)(60 * y), 12, 12};
        OK(silt_particles_fill(world, nozzle, SILT_WATER, (silt_vec){(float)(-700 * x), (float)(-700 * y)},
                               NULL));
        run(world, 1);
        uint32_t count;
        silt_particle *particles = read_particles(world, (silt_rect){170, 170, 60, 60}, &count);
        for (uint32_t i = 0; i < count; i++)
            cr_assert_geq(hypot(particles[i].position.x - 200, particles[i].position.y - 200), 24);
        free(particles);
    }
    cr_assert_gt(stats_of(world).particles, 4000);
    silt_world_destroy(world);
}

Test(immersion, boulder_plugs_a_drain)
{
    silt_world *world = new_cells(120, 160);
    paint(world, SILT_STONE, 0, 100, 120, 6);
    paint(world, SILT_AIR, 52, 100, 16, 6);
    add_float(world, 60, 82, 20, 5);
    run(world, RATE);
    paint(world, SILT_WATER, 0, 10, 120, 40);
    run(world, 10 * RATE);
    cr_assert_lt(count_in(world, SILT_WATER, (silt_rect){0, 106, 120, 54}).count, 50);
    silt_world_destroy(world);
}

static double sinking_speed(uint32_t liquid, float density)
{
    silt_world *world = new_cells(100, 600);
    paint(world, liquid, 0, 20, 100, 580);
    const silt_body stone = add_float(world, 50, 60, 8, 2 * density);
    run(world, 2 * RATE);
    const double speed = state_of(world, stone).velocity.y;
    run(world, RATE / 2);
    NEAR(state_of(world, stone).velocity.y, speed, 0.1 * speed);
    silt_world_destroy(world);
    return speed;
}

Test(immersion, stone_reaches_a_terminal_speed_that_falls_with_viscosity)
{
    const double water = sinking_speed(SILT_WATER, 1), oil = sinking_speed(SILT_OIL, 0.8F);
    cr_assert_lt(oil, 0.8 * water);
    cr_assert_lt(sinking_speed(SILT_LAVA, 2.4F), oil / 3);
}

static double depth_in_sand(float density, float speed)
{
    silt_world *world = new_world(200, 200);
    paint(world, SILT_SAND, 0, 120, 200, 80);
    const silt_body shot = add_float(world, 100, 109, 10, density);
    OK(silt_body_set_velocity(world, shot, (silt_vec){0, speed}, 0));
    run_until_settled(world, 20 * RATE);
    cr_assert_eq(count_of(world, SILT_SAND), 16000);
    const double depth = state_of(world, shot).position.y - 110;
    silt_world_destroy(world);
    return depth;
}

Test(immersion, sand_bears_a_resting_body_and_a_hard_landing_dents_it)
{
    NEAR(depth_in_sand(1, 0), 0, 1);
    NEAR(depth_in_sand(8, 0), 2, 2);
    NEAR(depth_in_sand(8, 500), 30, 22);
}

Test(immersion, paddle_moves_no_water_through_a_thin_wall)
{
    silt_world *world = new_cells(200, 100);
    paint(world, SILT_STEEL, 99, 0, 1, 100);
    paint(world, SILT_WATER, 100, 30, 100, 70);
    silt_body_def def = ball(70, 60, 10);
    def.type = SILT_BODY_KINEMATIC;
    def.velocity.x = 60;
    add(world, def);
    run(world, RATE);
    cr_assert_eq(count_in(world, SILT_WATER, (silt_rect){100, 0, 100, 100}).count, 7000);
    silt_world_destroy(world);
}

Test(immersion, floats_come_to_rest_on_particles)
{
    silt_world *world = new_tank(140, 100, 2);
    pour(world, SILT_WATER, 0, 60, 140, 40);
    const silt_body floats[] = {add_float(world, 25, 45, 3, 0.5F), add_float(world, 60, 40, 8, 0.7F),
                                add_float(world, 105, 40, 14, 0.2F)};
    run(world, 40 * RATE);
    // The speed at one instant is noise, so it is averaged over two seconds.
    double speeds[LENGTH(floats)] = {0};
    for (int step = 0; step < 2 * RATE; step++) {
        run(world, 1);
        for (size_t i = 0; i < LENGTH(floats); i++)
            speeds[i] += speed_of(state_of(world, floats[i])) / (2 * RATE);
    }
    // The first float is under two cells wide, so it trembles with single particles, at 1 to 3 px/s.
    for (size_t i = 0; i < LENGTH(floats); i++)
        cr_assert_lt(speeds[i], i == 0 ? 4 : 2, "float %zu moves at %g px/s", i, speeds[i]);
    silt_world_destroy(world);
}

static double spin_left_in_lava(uint32_t speck)
{
    silt_world *world = new_tank(96, 96, 2);
    OK(silt_world_set_gravity(world, (silt_vec){0, 0}));
    if (speck != SILT_AIR)
        emit(world, speck, (silt_point){33, 33}, (silt_vec){0, 0});
    pour(world, SILT_LAVA, 8, 8, 80, 80);
    const silt_body top = add_float(world, 48, 48, 4, 8);
    OK(silt_body_set_velocity(world, top, (silt_vec){0, 0}, 10));
    run(world, RATE / 4);
    const double spin = state_of(world, top).spin;
    silt_world_destroy(world);
    return spin;
}

Test(immersion, one_speck_does_not_make_lava_thin)
{
    const double clean = spin_left_in_lava(SILT_AIR);
    cr_assert_lt(clean, 3);
    NEAR(spin_left_in_lava(SILT_DIRT), clean, 0.2);
}

Test(immersion, entering_particle_liquid_names_its_material)
{
    static const uint32_t LIQUIDS[] = {SILT_WATER, SILT_OIL, SILT_LAVA};
    for (size_t i = 0; i < LENGTH(LIQUIDS); i++) {
        silt_world *world = new_tank(100, 100, 2);
        pour(world, LIQUIDS[i], 0, 60, 100, 40);
        silt_body_def def = ball(50, 30, 7);
        def.density = 5;
        def.reports = SILT_REPORT_LIQUID;
        add(world, def);
        for (int step = 0; step < RATE && silt_event_count(world) == 0; step++)
            run(world, 1);
        silt_event event;
        OK(silt_event_get(world, 0, &event, sizeof event));
        cr_assert_eq(event.kind, SILT_EVENT_LIQUID_ENTERED);
        cr_assert_eq(event.material, LIQUIDS[i]);
        silt_world_destroy(world);
    }
}
