// Reactions and decay: the built-in ones, and those that a game defines.
#include "support/checks.h"

static silt_world *world;

static void create(void)
{
    world = new_cells(300, 200);
}

static void destroy(void)
{
    silt_world_destroy(world);
}

TestSuite(reaction, .init = create, .fini = destroy);

static void define_reaction(uint32_t a, uint32_t b, uint32_t a_into, uint32_t b_into, float chance)
{
    const silt_reaction reaction = {
        sizeof reaction, {a, b}, {a_into, b_into}, chance, .sides = SILT_SIDE_ANY};
    OK(silt_reaction_define(world, &reaction));
}

// Lights a strip of fuel on the floor at one end, and gives the steps until the fire has run two thirds of
// it.
static int steps_to_spread(uint32_t fuel)
{
    const silt_rect far_end = {200, 188, 100, 12};
    paint(world, SILT_AIR, 0, 0, 300, 200);
    paint(world, fuel, 0, 194, 300, 6);
    paint(world, SILT_FIRE, 0, 190, 8, 10);
    int steps = 0;
    for (; count_in(world, SILT_FIRE, far_end).count + count_in(world, SILT_EMBER, far_end).count == 0 &&
           steps < 60 * RATE;
         steps += 2)
        run(world, 2);
    return steps;
}

Test(reaction, fire_runs_much_faster_over_gunpowder_and_oil_than_over_wood)
{
    const int gunpowder = steps_to_spread(SILT_GUNPOWDER), oil = steps_to_spread(SILT_OIL);
    const int wood = steps_to_spread(SILT_WOOD);
    cr_assert(4 * gunpowder < wood && 4 * oil < wood && wood < 60 * RATE, "%d, %d, %d steps", gunpowder, oil,
              wood);
}

Test(reaction, fire_stops_at_a_thin_wall_dies_out_and_sleeps)
{
    paint(world, SILT_WOOD, 0, 180, 300, 20);
    paint(world, SILT_STEEL, 128, 0, 1, 200);
    paint(world, SILT_FIRE, 60, 176, 8, 8);
    run_until_rest(world, 60 * RATE);
    cr_assert_lt(count_in(world, SILT_WOOD, (silt_rect){0, 0, 128, 200}).count, 128);
    cr_assert_eq(count_in(world, SILT_WOOD, (silt_rect){129, 0, 171, 200}).count, 171 * 20);
    cr_assert_eq(count_of(world, SILT_FIRE) + count_of(world, SILT_EMBER) + count_of(world, SILT_SMOKE), 0);
}

Test(reaction, water_puts_a_fire_out)
{
    paint(world, SILT_WOOD, 0, 196, 300, 4);
    paint(world, SILT_FIRE, 140, 192, 20, 4);
    run(world, RATE / 2);
    cr_assert_gt(count_of(world, SILT_EMBER), 20);
    paint(world, SILT_WATER, 0, 170, 300, 24);
    run(world, 3 * RATE);
    cr_assert_eq(count_of(world, SILT_FIRE) + count_of(world, SILT_EMBER), 0);
    cr_assert_gt(count_of(world, SILT_WOOD), 900);
}

Test(reaction, water_turns_lava_to_stone_and_itself_to_steam)
{
    paint(world, SILT_LAVA, 0, 180, 300, 20);
    paint(world, SILT_WATER, 0, 160, 300, 20);
    run(world, RATE);
    const int stone = count_of(world, SILT_STONE);
    cr_assert_geq(stone, 300);
    cr_assert_eq(count_of(world, SILT_LAVA), 300 * 20 - stone);
    NEAR(count_of(world, SILT_STEAM), stone, 1);
}

Test(reaction, lava_melts_ice_and_lights_what_burns)
{
    const uint32_t victims[] = {SILT_ICE, SILT_WOOD, SILT_OIL, SILT_GUNPOWDER};
    for (size_t i = 0; i < LENGTH(victims); i++) {
        paint(world, SILT_AIR, 0, 0, 300, 200);
        paint(world, SILT_LAVA, 0, 190, 300, 10);
        paint(world, victims[i], 100, 189, 100, 1);
        run(world, 2 * RATE); // longer than oil takes to burn
        cr_assert_lt(count_of(world, victims[i]), 20, "material %u", victims[i]);
    }
}

Test(reaction, acid_eats_one_destructible_pixel_for_each_of_its_own)
{
    paint(world, SILT_STONE, 0, 150, 300, 20);
    paint(world, SILT_SAND, 0, 147, 300, 3);
    paint(world, SILT_ACID, 0, 141, 300, 6);
    run_until_rest(world, 60 * RATE);
    cr_assert_eq(count_of(world, SILT_ACID), 0);
    cr_assert_eq(count_of(world, SILT_STONE) + count_of(world, SILT_SAND), 300 * (23 - 6));
}

Test(reaction, what_is_indestructible_is_spared_and_sleeps)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, SILT_WOOD);
    brush.clear_flags = SILT_PIXEL_DESTRUCTIBLE;
    OK(silt_terrain_paint_rect(world, (silt_rect){0, 190, 300, 10}, &brush));
    paint(world, SILT_STEEL, 150, 0, 2, 190);
    paint(world, SILT_ACID, 0, 180, 150, 10);
    paint(world, SILT_LAVA, 152, 180, 148, 10);
    run_until_rest(world, 20);
    cr_assert(count_of(world, SILT_WOOD) == 3000 && count_of(world, SILT_STEEL) == 380);
}

Test(reaction, smoke_fades_and_steam_condenses_at_their_mean_lifetimes)
{
    paint(world, SILT_SMOKE, 0, 0, 300, 5);
    paint(world, SILT_STEAM, 0, 5, 300, 5);
    double smoke_seconds = 0, steam_seconds = 0;
    for (int half = 0; half < 40; half++) {
        run(world, RATE / 4);
        smoke_seconds += count_of(world, SILT_SMOKE) / 1500.0 / 2;
        steam_seconds += count_of(world, SILT_STEAM) / 1500.0 / 2;
        run(world, RATE / 4);
    }
    NEAR(smoke_seconds, 2, 0.1);
    NEAR(steam_seconds, 8, 0.3);
    NEAR(count_of(world, SILT_WATER), 1500, 2);
}

Test(reaction, lone_pairs_react_at_their_chance_on_every_side)
{
    const uint32_t red = define(world, "red", SILT_KIND_SOLID, 1),
                   blue = define(world, "blue", SILT_KIND_SOLID, 1);
    const int32_t sides[][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    const float chances[] = {0.001F, 0.01F, 0.1F, 0.7F};
    silt_material material;
    OK(silt_material_get(world, red, &material, sizeof material));
    for (int i = 0; i < 8; i++) {
        material.lifetime = i < 4 ? 0 : 3600;
        OK(silt_material_define(world, &material, NULL));
        const float chance = chances[(i + i / 4) % 4];
        define_reaction(red, blue, SILT_STONE, SILT_GLASS, chance);
        paint(world, SILT_AIR, 0, 0, 300, 200);
        for (int pair = 0; pair < 100 * 66; pair++) {
            const int32_t x = 1 + pair % 100 * 3, y = 1 + pair / 100 * 3;
            paint(world, red, x, y, 1, 1);
            paint(world, blue, x + sides[i % 4][0], y + sides[i % 4][1], 1, 1);
        }
        const int steps = (int)ceilf(0.1F / chance);
        run(world, steps);
        const double expected = 6600 * (1 - pow(1 - chance, steps));
        NEAR(count_of(world, SILT_STONE), expected, 4 * sqrt(expected));
        cr_assert_eq(count_of(world, SILT_GLASS), count_of(world, SILT_STONE));
    }
}

Test(reaction, a_sure_one_spreads_a_pixel_a_step_in_every_direction_through_sleeping_tiles)
{
    const uint32_t rot = define(world, "rot", SILT_KIND_SOLID, 1);
    paint(world, SILT_DIRT, 0, 0, 300, 200);
    paint(world, rot, 128, 100, 1, 1);
    run_until_rest(world, 20);
    define_reaction(SILT_DIRT, rot, rot, rot, 1);
    run(world, 90);
    cr_assert_eq(count_of(world, rot), 2 * 90 * 91 + 1);
}

Test(reaction, a_chance_of_zero_turns_a_built_in_one_off)
{
    define_reaction(SILT_WATER, SILT_LAVA, SILT_AIR, SILT_AIR, 0);
    paint(world, SILT_LAVA, 0, 190, 300, 10);
    paint(world, SILT_WATER, 0, 180, 300, 10);
    run_until_rest(world, 20);
    cr_assert(count_of(world, SILT_LAVA) == 3000 && count_of(world, SILT_WATER) == 3000);
}

Test(reaction, a_material_defined_later_is_eaten_by_acid_too)
{
    run(world, 1);
    const uint32_t chalk = define(world, "chalk", SILT_KIND_SOLID, 1);
    paint(world, chalk, 0, 199, 300, 1);
    paint(world, SILT_ACID, 0, 190, 300, 9);
    run(world, 5 * RATE);
    cr_assert_eq(count_of(world, chalk), 0);
}
