// Waves, drains, pours and floods, across both forms of liquid.
#include "particles/pools.h"
#include "validate/experiments.h"

Test(currents, long_lake_drains_as_ritters_solution_says)
{
    outcome depths[RITTER_POINTS];
    OK(drain_long_lake(depths));
    for (int i = 0; i < RITTER_POINTS; i++)
        NEAR(depths[i].measured, depths[i].expected, 6);
}

static int taken_by_drain(int32_t x, int32_t side)
{
    silt_world *world = new_world(160, 160);
    paint(world, SILT_WATER, 0, 20, 160, 140);
    for (int step = 0; step < RATE; step++) {
        OK(silt_particles_drain(world, (silt_rect){x, 160 - side, side, side}, NULL));
        paint(world, SILT_AIR, x, 160 - side, side, side);
        run(world, 1);
    }
    const int taken = 160 * 140 - amount_of(world, SILT_WATER);
    silt_world_destroy(world);
    return taken;
}

Test(currents, larger_drain_takes_more)
{
    const int32_t sides[] = {2, 3, 5, 8, 12};
    for (int32_t x = 61; x < 64; x += 2)
        for (size_t i = 1; i < LENGTH(sides); i++)
            cr_assert_gt(taken_by_drain(x, sides[i]), taken_by_drain(x, sides[i - 1]), "%d px", sides[i]);
}

Test(currents, flood_cuts_through_a_sand_dam_and_drops_the_sand)
{
    silt_world *world = new_world(900, 120);
    for (int32_t row = 0; row < 30; row++)
        paint(world, SILT_SAND, 250 - 2 * row, 90 + row, 4 * row + 2, 1);
    run(world, RATE);
    const census dam = count_in(world, SILT_SAND, whole(world));
    paint(world, SILT_WATER, 0, 30, 185, 90);
    run(world, 7 * RATE); // By now the flood has reached the far wall and slowed.
    cr_assert_geq(count_in(world, SILT_SAND, whole(world)).count, dam.count / 2);
    cr_assert_leq(count_in(world, SILT_SAND, (silt_rect){230, 0, 40, dam.top + 8}).count, 20);
    cr_assert_gt(count_in(world, SILT_SAND, (silt_rect){320, 0, 580, 120}).count, 100);
    cr_assert_eq(amount_of(world, SILT_SAND), dam.count);
    silt_world_destroy(world);
}

Test(currents, held_pour_of_lava_falls_as_a_stream)
{
    silt_world *world = new_world(200, 300);
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, SILT_LAVA);
    brush.only_air = true;
    for (int step = 0; step < RATE; step++) {
        OK(silt_terrain_paint_circle(world, (silt_point){100, 20}, 10, &brush));
        run(world, 1);
    }
    cr_assert_lt(amount_of(world, SILT_LAVA), 20 * 200, "it is denser than a column as wide as the brush");
    cr_assert_gt(crowd_in(world, SILT_LAVA, (silt_rect){0, 90, 200, 210}).pixels, 100);
    silt_world_destroy(world);
}

Test(currents, debris_under_water_raises_the_level_and_no_tower)
{
    silt_world *world = new_world(200, 200);
    paint(world, SILT_WATER, 0, 120, 200, 80);
    for (int i = 0; i < 10; i++) {
        pour(world, SILT_DIRT, 90, 60, 20, 8);
        run(world, 12);
    }
    run_until_settled(world, 20 * RATE);
    const census lake = count_in(world, SILT_WATER, whole(world));
    cr_assert_eq(lake.count, 200 * 80);
    NEAR(lake.top, 120 - 1600.0 / 200, 1);
    // A heap at 45 degrees is as high as the square root of its area.
    NEAR(200 - count_in(world, SILT_DIRT, whole(world)).top, 40, 8);
    silt_world_destroy(world);
}

Test(currents, dense_drops_sink_through_a_lake)
{
    silt_world *world = new_world(100, 120);
    paint(world, SILT_OIL, 0, 60, 100, 60);
    for (int i = 0; i < 100; i++) {
        emit(world, SILT_WATER, (silt_point){50, 20}, (silt_vec){0, 100});
        run(world, 2);
        cr_assert_geq(count_in(world, SILT_OIL, whole(world)).top, 50);
    }
    run_until_settled(world, 30 * RATE);
    cr_assert_eq(count_in(world, SILT_WATER, (silt_rect){0, 114, 100, 6}).count, 400);
    silt_world_destroy(world);
}
