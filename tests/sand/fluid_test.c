// Liquids and gases as pixels.
#include "support/checks.h"

#include <stdlib.h>

static int depth_at(const silt_world *world, uint32_t material, int32_t x)
{
    return count_in(world, material, (silt_rect){x, 0, 1, whole(world).height}).count;
}

// Arms 10 px wide at x = 20 and x = 520, joined along the bottom, with water up to y = 200 in both.
static silt_world *u_tube(void)
{
    silt_world *world = new_cells(560, 300);
    paint(world, SILT_STEEL, 0, 0, 560, 300);
    paint(world, SILT_WATER, 20, 280, 510, 2);
    for (int32_t x = 20; x <= 520; x += 500) {
        paint(world, SILT_AIR, x, 0, 10, 200);
        paint(world, SILT_WATER, x, 200, 10, 80);
    }
    return world;
}

Test(fluid, both_arms_of_a_u_tube_find_one_level)
{
    silt_world *world = u_tube();
    run_until_rest(world, 20);
    paint(world, SILT_WATER, 520, 0, 10, 100);
    run_until_rest(world, 10 * RATE);
    NEAR(depth_at(world, SILT_WATER, 25), 82 + 50, 1);
    NEAR(depth_at(world, SILT_WATER, 525), 82 + 50, 1);
    silt_world_destroy(world);
}

Test(fluid, oil_in_one_arm_presses_the_water_down_by_its_weight)
{
    silt_world *world = u_tube();
    paint(world, SILT_OIL, 20, 100, 10, 100);
    run_until_rest(world, 30 * RATE);
    NEAR(depth_at(world, SILT_WATER, 525) - depth_at(world, SILT_WATER, 25), 0.8 * 100, 2);
    cr_assert_eq(count_in(world, SILT_OIL, (silt_rect){20, 0, 10, 280}).count, 10 * 100);
    silt_world_destroy(world);
}

Test(fluid, a_basin_whose_top_row_is_half_full_lies_flat_and_sleeps)
{
    silt_world *world = new_cells(600, 130);
    paint(world, SILT_WATER, 0, 7, 100, 123);
    run_until_rest(world, 20 * RATE);
    cr_assert_eq(count_in(world, SILT_WATER, (silt_rect){0, 110, 600, 20}).count, 600 * 20);
    cr_assert_eq(count_in(world, SILT_WATER, (silt_rect){0, 109, 600, 1}).count, 300);
    silt_world_destroy(world);
}

Test(fluid, a_lake_drains_through_a_breach_at_the_pace_of_an_orifice)
{
    silt_world_config config = cells_config(330, 200);
    config.edges = SILT_EDGES_OPEN;
    silt_world *world = world_from(&config, 1);
    paint(world, SILT_STONE, 0, 0, 304, 200);
    paint(world, SILT_AIR, 2, 0, 300, 40);
    paint(world, SILT_WATER, 2, 40, 300, 150);
    run_until_rest(world, 20);
    paint(world, SILT_AIR, 302, 180, 2, 10);
    run(world, RATE);
    // Torricelli's law, with the contraction of a sharp edge.
    const double expected = 0.61 * 10 * sqrt(2 * GRAVITY * 145);
    NEAR(300 * 150 - count_in(world, SILT_WATER, (silt_rect){2, 0, 300, 200}).count, expected, expected / 2);
    silt_world_destroy(world);
}

Test(fluid, a_thicker_liquid_spreads_more_slowly)
{
    int last_width = 2000;
    for (int thickness = 0; thickness < 4; thickness++) {
        silt_world *world = new_cells(1024, 64);
        silt_material liquid;
        OK(silt_material_get(world, SILT_WATER, &liquid, sizeof liquid));
        liquid.viscosity = (float)thickness * 0.32F;
        OK(silt_material_define(world, &liquid, NULL));
        paint(world, SILT_WATER, 492, 4, 40, 60);
        run(world, RATE);
        const census puddle = count_in(world, SILT_WATER, whole(world));
        cr_assert(puddle.right - puddle.left >= 40 && puddle.right - puddle.left < last_width);
        last_width = puddle.right - puddle.left;
        silt_world_destroy(world);
    }
}

Test(fluid, a_centred_pour_stays_centred)
{
    for (uint64_t seed = 1; seed <= 4; seed++) {
        silt_world_config config = cells_config(1000 + 14 * (int32_t)seed, 200);
        config.seed = seed;
        silt_world *world = world_from(&config, 1);
        const uint32_t material = seed % 2 ? SILT_WATER : define(world, "helium", SILT_KIND_GAS, 0.001F);
        paint(world, material, config.width / 2 - 30, 20, 60, 160);
        for (int round = 0; round < 5; round++) {
            run(world, 40);
            NEAR(count_in(world, material, whole(world)).x, config.width / 2.0, 4);
        }
        silt_world_destroy(world);
    }
}

Test(fluid, layers_sort_themselves_by_density_and_sleep)
{
    silt_world *world = new_cells(100, 140);
    const uint32_t order[] = {define(world, "cork", SILT_KIND_POWDER, 0.3F), SILT_OIL, SILT_WATER, SILT_SAND};
    for (int32_t i = 0; i < 4; i++)
        paint(world, order[i], 0, 120 - 20 * i, 100, 20);
    // Powders do not pass each other, so the cork must be out of the sand's way.
    paint(world, SILT_AIR, 0, 60, 100, 20);
    run_until_rest(world, 60 * RATE);
    for (int32_t i = 0; i < 3; i++)
        cr_assert_geq(count_in(world, order[i], (silt_rect){0, 80 + 20 * i, 100, 20}).count, 1900, "layer %d",
                      i);
    paint(world, SILT_AIR, 0, 80, 100, 20);
    paint(world, SILT_SAND, 0, 0, 100, 20);
    run_until_rest(world, 60 * RATE);
    for (int32_t i = 1; i < 4; i++)
        cr_assert_geq(count_in(world, order[i], (silt_rect){0, 60 + 20 * i, 100, 20}).count, 1800, "layer %d",
                      i);
    silt_world_destroy(world);
}

Test(fluid, the_border_between_oil_and_water_ends_flat)
{
    silt_world *world = new_cells(300, 100);
    paint(world, SILT_OIL, 0, 40, 150, 60);
    paint(world, SILT_WATER, 150, 40, 150, 60);
    run_until_rest(world, 60 * RATE);
    for (int32_t x = 0; x < 300; x += 13)
        NEAR(depth_at(world, SILT_WATER, x), 30, 1);
    silt_world_destroy(world);
}

Test(fluid, nothing_crosses_a_diagonal_wall_either_way)
{
    silt_world *world = new_cells(200, 200);
    const uint32_t helium = define(world, "helium", SILT_KIND_GAS, 0.001F);
    const uint32_t argon = define(world, "argon", SILT_KIND_GAS, 0.002F);
    paint(world, SILT_OIL, 0, 100, 200, 100);
    paint(world, SILT_GRAVEL, 0, 0, 200, 20);
    paint(world, argon, 0, 20, 200, 20);
    for (int32_t y = 128 - 59; y <= 128 + 59; y++) {
        const uint32_t inside[] = {SILT_SAND, SILT_WATER, helium, SILT_AIR};
        const int32_t reach = 59 - abs(y - 128);
        paint(world, inside[y % 4], 128 - reach, y, 2 * reach + 1, 1);
    }
    paint_diamond(world, 128, 128, 60);
    run(world, 6 * RATE);
    silt_pixel *pixels = read_all(world);
    int strays = 0;
    for (int i = 0; i < 200 * 200; i++) {
        const uint32_t material = pixels[i].material;
        const bool belongs_inside = material == SILT_SAND || material == SILT_WATER || material == helium;
        strays += material != SILT_AIR && belongs_inside != (abs(i % 200 - 128) + abs(i / 200 - 128) < 60);
    }
    cr_assert_eq(strays, 0);
    free(pixels);
    silt_world_destroy(world);
}

Test(fluid, sinking_carries_nothing_through_a_sealed_shelf)
{
    silt_world *world = new_cells(100, 128);
    paint(world, SILT_SAND, 0, 0, 100, 20);
    paint(world, SILT_WATER, 0, 34, 100, 30);
    paint(world, SILT_GLASS, 0, 64, 100, 1);
    paint(world, SILT_OIL, 0, 65, 100, 63);
    run_until_rest(world, 30 * RATE);
    cr_assert_eq(count_in(world, SILT_OIL, (silt_rect){0, 65, 100, 63}).count, 100 * 63);
    cr_assert_gt(count_in(world, SILT_SAND, whole(world)).y, 50);
    silt_world_destroy(world);
}

Test(fluid, gas_bubbles_up_through_water_and_spreads_under_the_ceiling)
{
    silt_world *world = new_cells(300, 150);
    const uint32_t helium = define(world, "helium", SILT_KIND_GAS, 0.001F);
    paint(world, SILT_WATER, 0, 80, 300, 70);
    paint(world, helium, 140, 130, 20, 20);
    run(world, 10 * RATE);
    const census gas = count_in(world, helium, whole(world));
    cr_assert(gas.count == 400 && gas.y < 5 && gas.right - gas.left > 120);
    silt_world_destroy(world);
}

Test(fluid, water_and_gas_leave_by_open_edges)
{
    silt_world_config config = cells_config(70, 70);
    config.edges = SILT_EDGES_OPEN;
    silt_world *world = world_from(&config, 1);
    const uint32_t helium = define(world, "helium", SILT_KIND_GAS, 0.001F);
    paint(world, SILT_STONE, 0, 69, 70, 1);
    paint(world, SILT_WATER, 0, 29, 70, 40);
    paint(world, helium, 0, 0, 70, 29);
    run_until_rest(world, 20 * RATE);
    cr_assert_eq(count_of(world, helium), 0);
    cr_assert_leq(count_of(world, SILT_WATER), 70, "at most a film stays");
    silt_world_destroy(world);
}
