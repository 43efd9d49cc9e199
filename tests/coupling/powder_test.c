// Bodies in powder: what it bears, what it yields to and where its grains go.
#include "particles/pools.h"
#include "support/checks.h"

enum {
    FLOOR = 200
};

static silt_body add_walker(silt_world *world, double x, float wading)
{
    silt_body_def def = ball(x, FLOOR - 8, 8);
    def.type = SILT_BODY_WALKER;
    const silt_body walker = add(world, def);
    silt_gait gait;
    OK(silt_walker_get_gait(world, walker, &gait, sizeof gait));
    gait.wading = wading;
    OK(silt_walker_set_gait(world, walker, &gait));
    return walker;
}

static double jump_height(silt_world *world, silt_body walker)
{
    const double start = state_of(world, walker).position.y;
    double highest = start;
    OK(silt_walker_jump(world, walker, 200));
    for (int step = 0; step < RATE; step++) {
        run(world, 1);
        highest = fmin(highest, state_of(world, walker).position.y);
    }
    return start - highest;
}

Test(powder, sprinkle_on_a_walkers_head_does_not_stop_its_jump)
{
    silt_world *world = new_cells(200, FLOOR);
    const silt_body walker = add_walker(world, 100, 1);
    paint(world, SILT_SAND, 95, FLOOR - 24, 10, 3);
    run(world, RATE);
    cr_assert_gt(jump_height(world, walker), 0.9 * 200 * 200 / (2 * GRAVITY));
    cr_assert_eq(count_of(world, SILT_SAND), 30);
    silt_world_destroy(world);
}

Test(powder, deep_burial_holds_a_walker_fast)
{
    silt_world *world = new_cells(200, FLOOR);
    const silt_body walker = add_walker(world, 100, 1);
    paint(world, SILT_SAND, 0, 40, 200, 130);
    run(world, 3 * RATE);
    cr_assert_lt(jump_height(world, walker), 4);
    OK(silt_walker_walk(world, walker, 60));
    run(world, 2 * RATE);
    NEAR(state_of(world, walker).position.x, 100, 4);
    cr_assert_eq(count_of(world, SILT_SAND), 200 * 130);
    silt_world_destroy(world);
}

static double walk_in_a_bed_of_sand(float wading)
{
    silt_world *world = new_cells(300, FLOOR);
    paint(world, SILT_SAND, 0, FLOOR - 10, 300, 10);
    const silt_body walker = add_walker(world, 50, wading);
    run(world, RATE);
    OK(silt_walker_walk(world, walker, 60));
    run(world, 3 * RATE);
    const double walked = state_of(world, walker).position.x - 50;
    cr_assert_eq(count_of(world, SILT_SAND), 300 * 10);
    silt_world_destroy(world);
    return walked;
}

Test(powder, walker_wades_unless_its_gait_forbids_it)
{
    cr_assert_gt(walk_in_a_bed_of_sand(1), 60);
    cr_assert_lt(walk_in_a_bed_of_sand(0), 10);
}

static double depth_of_a_drop(float density)
{
    silt_world *world = new_cells(200, FLOOR);
    paint(world, SILT_SAND, 0, 120, 200, FLOOR - 120);
    silt_body_def def = ball(100, 20, 8);
    def.density = density;
    const silt_body stone = add(world, def);
    run_until_rest(world, 10 * RATE);
    const double depth = state_of(world, stone).position.y + 8 - 120;
    cr_assert_eq(count_of(world, SILT_SAND), 200 * (FLOOR - 120));
    silt_world_destroy(world);
    return depth;
}

Test(powder, heavier_ball_sinks_deeper_and_both_fall_asleep)
{
    const double light = depth_of_a_drop(0.5F), heavy = depth_of_a_drop(8);
    cr_assert_lt(light, 8);
    cr_assert_gt(heavy, light + 3);
    cr_assert_lt(heavy, 50);
}

Test(powder, blade_pushes_no_grain_through_a_thin_wall)
{
    silt_world *world = new_cells(200, FLOOR);
    paint(world, SILT_STEEL, 120, 0, 1, FLOOR);
    paint(world, SILT_SAND, 40, FLOOR - 30, 80, 30);
    silt_body_def def = ball(10, FLOOR - 12, 12);
    def.type = SILT_BODY_KINEMATIC;
    def.velocity.x = 48;
    add(world, def);
    run(world, 2 * RATE);
    cr_assert_eq(count_in(world, SILT_SAND, (silt_rect){0, 0, 120, FLOOR}).count, 80 * 30);
    cr_assert_eq(count_in(world, SILT_SAND, (silt_rect){100, FLOOR - 18, 12, 12}).count, 0);
    silt_world_destroy(world);
}

Test(powder, sand_poured_into_a_lake_lifts_no_water_up_its_stream)
{
    silt_world *world = new_cells(200, FLOOR);
    paint(world, SILT_WATER, 0, 140, 200, FLOOR - 140);
    for (int step = 0; step < 2 * RATE; step++) {
        paint(world, SILT_SAND, 96, 60, 8, 1);
        run(world, 1);
        cr_assert_gt(count_in(world, SILT_WATER, whole(world)).top, 124, "step %d", step);
    }
    cr_assert_eq(count_of(world, SILT_WATER), 200 * (FLOOR - 140));
    silt_world_destroy(world);
}

// The pores of the heap hold far less than is put into it.
Test(powder, debris_in_a_heap_of_pebbles_sifts_out_and_becomes_pixels)
{
    silt_world *world = new_world(64, FLOOR + 8);
    paint(world, SILT_STONE, 0, FLOOR, 64, 8);
    for (int row = 0; row < 5; row++)
        for (int column = 0; column < 8; column++)
            add(world, ball(4 + 8 * column, FLOOR - 4 - 8 * row, 4));
    for (int i = 0; i < 2; i++)
        pour(world, SILT_SAND, 24, FLOOR - 20, 16, 12);
    run(world, 10 * RATE);
    const int settled = count_of(world, SILT_SAND);
    cr_assert_eq(settled, 2 * 16 * 12, "%d px have settled", settled);
    silt_world_destroy(world);
}
