// Pixels into particles, and back.
#include "particles/pools.h"
#include "validate/experiments.h"

#include <stdlib.h>

static silt_world *new_reservoir(uint32_t splash_budget)
{
    silt_world_config config = config_for(400, 160);
    config.splash_budget = splash_budget;
    silt_world *world = world_from(&config, 1);
    paint(world, SILT_WATER, 0, 40, 120, 120);
    paint(world, SILT_DIRT, 120, 20, 10, 140);
    run(world, 40);
    cr_assert_eq(stats_of(world).particles, 0);
    paint(world, SILT_AIR, 120, 126, 10, 28);
    return world;
}

Test(exchange, breached_lake_jets_at_nearly_torricellis_speed)
{
    outcome speed;
    OK(breach_lake(200, &speed));
    NEAR(speed.measured / speed.expected, 0.87, 0.13);
}

Test(exchange, breached_lake_rests_again_without_flickering)
{
    silt_world *world = new_reservoir(60000);
    int64_t lifted = 0;
    for (int step = 0; step == 0 || stats_of(world).particles > 0; step++) {
        cr_assert_lt(step, 60 * RATE);
        silt_tally before, after;
        OK(silt_particles_count(world, whole(world), NULL, &before));
        run(world, 1);
        OK(silt_particles_count(world, whole(world), NULL, &after));
        const int64_t gain = (int64_t)(after.pixels[SILT_WATER] - before.pixels[SILT_WATER]);
        lifted += gain > 0 ? gain : 0;
    }
    run_until_settled(world, 20 * RATE);
    cr_assert_eq(count_of(world, SILT_WATER), 120 * 120);
    NEAR((double)lifted / (120 * 120), 1.5, 1);
    silt_world_destroy(world);
}

Test(exchange, liquid_past_the_budget_flows_as_pixels)
{
    silt_world *world = new_reservoir(300);
    for (int step = 0; step < 10 * RATE; step++) {
        run(world, 1);
        cr_assert_leq(stats_of(world).particles, 300);
    }
    cr_assert_gt(count_in(world, SILT_WATER, (silt_rect){130, 0, 270, 160}).count, 3000);
    cr_assert_eq(amount_of(world, SILT_WATER), 120 * 120);
    silt_world_destroy(world);
}

Test(exchange, poured_particles_become_a_flat_lake)
{
    silt_world *world = new_world(150, 150);
    pour(world, SILT_WATER, 11, 20, 51, 77);
    run_until_settled(world, 60 * RATE);
    const census lake = count_in(world, SILT_WATER, whole(world));
    cr_assert_eq(lake.count, 51 * 77);
    cr_assert_eq(lake.top, 150 - (51 * 77 + 149) / 150);
    silt_world_destroy(world);
}

Test(exchange, ten_particles_a_step_at_one_point_all_land)
{
    const uint32_t materials[] = {SILT_WATER, SILT_SAND, SILT_DIRT};
    for (size_t i = 0; i < LENGTH(materials); i++) {
        silt_world *world = new_world(400, 400);
        for (int step = 0; step < 2 * RATE; step++) {
            for (int n = 0; n < 10; n++)
                emit(world, materials[i], (silt_point){200, 250}, (silt_vec){0, 0});
            run(world, 1);
        }
        run(world, materials[i] == SILT_WATER ? 20 * RATE : 2 * RATE);
        cr_assert_eq(count_of(world, materials[i]), 2 * RATE * 10 * 4, "material %zu", i);
        silt_world_destroy(world);
    }
}

Test(exchange, drops_join_a_lake_even_when_nothing_settles)
{
    silt_world *world = new_tank(100, 100, 2);
    paint(world, SILT_WATER, 0, 60, 100, 40);
    for (int i = 0; i < 10; i++)
        emit(world, SILT_WATER, (silt_point){5 + 10 * i, 10}, (silt_vec){0, 0});
    run(world, RATE);
    cr_assert_eq(count_of(world, SILT_WATER), 4040);
    silt_world_destroy(world);
}

Test(exchange, particles_with_no_room_wait_until_there_is_some)
{
    silt_world *world = new_world(100, 100);
    paint(world, SILT_DIRT, 39, 39, 22, 22);
    paint(world, SILT_WATER, 40, 40, 20, 20);
    for (int i = 0; i < 25; i++)
        emit(world, SILT_WATER, (silt_point){50, 50}, (silt_vec){0, 0});
    run(world, 15 * RATE);
    cr_assert_eq(count_of(world, SILT_WATER), 400);
    cr_assert_eq(crowd_in(world, SILT_WATER, (silt_rect){40, 40, 20, 20}).pixels, 100);
    paint(world, SILT_AIR, 48, 39, 4, 1);
    run_until_settled(world, 30 * RATE);
    cr_assert_eq(count_of(world, SILT_WATER), 500);
    silt_world_destroy(world);
}

Test(exchange, particles_buried_in_sand_do_not_leave_by_the_wall)
{
    silt_world *world = new_tank(100, 100, 2);
    paint(world, SILT_STEEL, 39, 19, 22, 62);
    paint(world, SILT_AIR, 40, 20, 20, 60);
    pour(world, SILT_WATER, 40, 60, 20, 20);
    paint(world, SILT_SAND, 40, 20, 20, 38);
    run(world, 5 * RATE);
    cr_assert_eq(crowd_in(world, SILT_WATER, (silt_rect){40, 20, 20, 23}).pixels, 400);
    silt_world_destroy(world);
}

Test(exchange, lifted_pixels_land_in_their_own_colours)
{
    silt_world_config config = config_for(100, 100);
    config.particle_size = 1;
    silt_world *world = world_from(&config, 1);
    paint(world, SILT_STONE, 40, 10, 4, 1);
    paint(world, SILT_STEEL, 43, 10, 1, 1);
    const uint8_t reds[] = {pixel_at(world, 40, 10).r, pixel_at(world, 42, 10).r};
    silt_tally lifted;
    OK(silt_terrain_lift(world, (silt_rect){40, 10, 4, 1}, (const uint8_t[]){1, 0, 1, 1}, 4, (silt_vec){0, 0},
                         &lifted));
    cr_assert_eq(lifted.pixels[SILT_STONE], 2);
    run_until_settled(world, 10 * RATE);
    cr_assert_eq(pixel_at(world, 41, 10).material, SILT_STONE);
    cr_assert_eq(pixel_at(world, 43, 10).material, SILT_STEEL);
    cr_assert_eq(pixel_at(world, 40, 99).r, reds[0]);
    cr_assert_eq(pixel_at(world, 42, 99).r, reds[1]);
    silt_world_destroy(world);
}

Test(exchange, spray_hardens_lava_in_either_form)
{
    for (int as_particles = 0; as_particles < 2; as_particles++) {
        silt_world *world = new_tank(60, 100, 2);
        (as_particles ? pour : paint)(world, SILT_LAVA, 0, 80, 60, 20);
        pour(world, SILT_WATER, 10, 40, 40, 10);
        run(world, 3 * RATE);
        cr_assert_gt(amount_of(world, SILT_STONE), 30);
        cr_assert_eq(amount_of(world, SILT_STONE) + amount_of(world, SILT_LAVA), 1200);
        silt_world_destroy(world);
    }
}

static int wood_left_after_fire(bool sprayed)
{
    silt_world *world = new_tank(60, 100, 2);
    paint(world, SILT_WOOD, 0, 80, 60, 20);
    paint(world, SILT_FIRE, 0, 78, 60, 2);
    run(world, RATE / 2);
    if (sprayed)
        pour(world, SILT_WATER, 0, 40, 60, 20);
    run(world, 20 * RATE);
    const int left = count_of(world, SILT_WOOD);
    silt_world_destroy(world);
    return left;
}

Test(exchange, spray_puts_out_fire)
{
    NEAR(wood_left_after_fire(true), 900, 300);
    NEAR(wood_left_after_fire(false), 0, 30);
}

Test(exchange, acid_spares_steel_debris_and_what_steel_shields)
{
    silt_world *world = new_tank(64, 100, 4);
    paint(world, SILT_DIRT, 0, 60, 64, 40);
    paint(world, SILT_STEEL, 0, 62, 64, 1);
    pour(world, SILT_ACID, 0, 30, 64, 28);
    pour(world, SILT_STEEL, 20, 10, 8, 8);
    run(world, 5 * RATE);
    cr_assert_lt(count_in(world, SILT_DIRT, (silt_rect){0, 60, 64, 2}).count, 32);
    cr_assert_eq(count_in(world, SILT_DIRT, (silt_rect){0, 63, 64, 37}).count, 64 * 37);
    cr_assert_eq(amount_of(world, SILT_STEEL), 64 + 64);
    silt_world_destroy(world);
}

Test(exchange, drop_of_lava_sets_off_one_grain_of_gunpowder)
{
    silt_world *world = new_tank(100, 100, 2);
    paint(world, SILT_DIRT, 0, 60, 100, 40);
    paint(world, SILT_GUNPOWDER, 50, 60, 1, 1);
    emit(world, SILT_LAVA, (silt_point){50.5, 50}, (silt_vec){0, 0});
    run(world, RATE);
    cr_assert_lt(amount_of(world, SILT_DIRT), 3900);
    silt_world_destroy(world);
}

// Blasts, pours, lifts and bodies in random terrain.
static uint64_t churn(uint64_t seed, uint32_t threads)
{
    static const uint32_t MATERIALS[] = {SILT_DIRT, SILT_SAND, SILT_WATER, SILT_OIL};
    uint64_t random = seed;
    silt_world_config config = config_for(300, 280);
    config.particle_size = 1U << seed % 4;
    silt_world *world = world_from(&config, threads);
    for (size_t i = 0; i < 24; i++)
        paint_disc(world, MATERIALS[i % 4], uniform(&random, 0, 300), uniform(&random, 100, 280),
                   (float)uniform(&random, 5, 28));
    int amounts[LENGTH(MATERIALS)];
    for (size_t i = 0; i < LENGTH(MATERIALS); i++)
        amounts[i] = amount_of(world, MATERIALS[i]);

    for (int round = 0; round < 6; round++) {
        add(world, ball(uniform(&random, 20, 280), 20, (float)uniform(&random, 1, 15)));
        explode(world, uniform(&random, 0, 300), uniform(&random, 150, 280), (float)uniform(&random, 5, 30),
                1);
        const silt_rect rect = {pick(&random, -10, 290), pick(&random, 150, 270), 21, 17};
        OK(silt_terrain_lift(world, rect, NULL, 0, (silt_vec){50, -200}, NULL));
        run(world, 25);
        for (size_t i = 0; i < LENGTH(MATERIALS); i++)
            cr_assert_eq(amount_of(world, MATERIALS[i]), amounts[i], "seed %d", (int)seed);
    }
    const uint64_t hash = silt_world_hash(world);
    silt_world_destroy(world);
    return hash;
}

Test(exchange, random_worlds_keep_their_matter_on_any_thread_count)
{
    for (uint64_t seed = 1; seed <= 4; seed++)
        cr_assert_eq(churn(seed, 1), churn(seed, 3));
}

Test(exchange, both_forms_are_drawn_as_one_water)
{
    enum {
        SIDE = 120
    };
    static uint8_t rgba[SIDE][SIDE][4];
    silt_world *world = new_tank(SIDE, SIDE, 2);
    paint(world, SILT_WATER, 0, 100, SIDE, 20);
    pour(world, SILT_WATER, 0, 20, SIDE / 2, 80);
    run(world, 15 * RATE);
    silt_view view;
    silt_view_init(&view, sizeof view, SIDE, SIDE);
    view.effects = 0;
    OK(silt_draw(world, &view, **rgba, sizeof *rgba));
    int gaps = 0;
    for (int y = 76; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            gaps += abs(rgba[y][x][2] - rgba[SIDE - 1][0][2]) > 24;
    cr_assert_lt(gaps, 10, "%d gaps", gaps);
    cr_assert_gt(abs(rgba[30][30][2] - rgba[SIDE - 1][0][2]), 100);
    silt_world_destroy(world);
}

Test(exchange, stuck_particles_sleep_and_go_on_when_there_is_room_far_away)
{
    const uint32_t materials[] = {SILT_WATER, SILT_SAND};
    for (size_t i = 0; i < LENGTH(materials); i++) {
        silt_world *world = new_world(600, 60);
        paint(world, SILT_STEEL, 0, 0, 600, 60);
        paint(world, SILT_WATER, 5, 5, 590, 50);
        pour(world, materials[i], 20, 30, 10, 10);
        run(world, 10 * RATE);
        cr_assert_eq(stats_of(world).awake_tiles, 0);
        cr_assert_eq(stats_of(world).particles, 25);
        cr_assert(silt_world_at_rest(world));
        paint(world, SILT_AIR, 500, 1, 50, 4);
        run_until_settled(world, 10 * RATE);
        cr_assert_eq(count_of(world, SILT_WATER) + count_of(world, SILT_SAND), 590 * 50 + 100);
        silt_world_destroy(world);
    }
}

Test(exchange, buried_particles_do_not_leave_through_a_body)
{
    silt_world *world = new_world(40, 120);
    silt_body_def plug = ball(20, 60, 24);
    plug.type = SILT_BODY_STATIC;
    add(world, plug);
    pour(world, SILT_WATER, 0, 100, 40, 20);
    pour(world, SILT_WATER, 0, 100, 40, 20);
    paint(world, SILT_SAND, 0, 85, 40, 35);
    run(world, 10 * RATE);
    const silt_rect above = {0, 0, 40, 60};
    cr_assert_eq(count_in(world, SILT_WATER, above).count + crowd_in(world, SILT_WATER, above).pixels, 0);
    cr_assert_eq(amount_of(world, SILT_WATER), 1600);
    silt_world_destroy(world);
}
