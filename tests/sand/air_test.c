// What is in the air: heavy gas, light powder, sprayed gas and the wind.
#include "state/twins.h"
#include "support/checks.h"

static silt_world *world;

static void create(void)
{
    world = new_world(400, 200);
}

static void destroy(void)
{
    silt_world_destroy(world);
}

TestSuite(air, .init = create, .fini = destroy);

static uint32_t define_gas(const char *name, float buoyancy)
{
    silt_material gas;
    const uint32_t id = define(world, name, SILT_KIND_GAS, 0.001F);
    OK(silt_material_get(world, id, &gas, sizeof gas));
    gas.buoyancy = buoyancy;
    OK(silt_material_define(world, &gas, NULL));
    return id;
}

static uint32_t preset(const char *name)
{
    uint32_t id = 0;
    OK(silt_material_add_preset(world, name, &id));
    return id;
}

static census census_of(uint32_t material)
{
    return count_in(world, material, whole(world));
}

Test(air, gas_rises_and_sinks_in_proportion_to_its_buoyancy)
{
    const float buoyancies[] = {1, 0.5F, 0, -0.5F, -1};
    for (size_t i = 0; i < LENGTH(buoyancies); i++) {
        const uint32_t gas = define_gas("gas", buoyancies[i]);
        paint(world, SILT_AIR, 0, 0, 400, 200);
        sprinkle(world, gas, (silt_rect){0, 80, 400, 40}, 0.03F);
        const double start = census_of(gas).y;
        run(world, RATE);
        NEAR(start - census_of(gas).y, 45 * buoyancies[i], 4);
    }
}

Test(air, heavy_gas_passes_a_light_one_and_its_pool_sleeps)
{
    const uint32_t heavy = define_gas("heavy", -1);
    paint(world, SILT_STEEL, 40, 0, 1, 200);
    paint(world, heavy, 0, 130, 30, 15);
    paint(world, SILT_SMOKE, 0, 145, 40, 10);
    run(world, RATE);
    cr_assert_lt(census_of(SILT_SMOKE).y, census_of(heavy).y - 20);
    run_until_rest(world, 20 * RATE);
    cr_assert(census_of(heavy).count == 450 && census_of(heavy).top == 200 - 12 &&
              census_of(heavy).right < 40);
}

Test(air, snow_drifts_down_at_its_speed_and_lies_still)
{
    const uint32_t snow = preset("snow");
    sprinkle(world, snow, (silt_rect){100, 100, 200, 20}, 0.05F);
    const census start = census_of(snow);
    run(world, RATE);
    NEAR(census_of(snow).y - start.y, 30, 2);
    NEAR(census_of(snow).x, start.x, 1.5);
    OK(silt_world_set_wind(world, (silt_vec){-40, 0}));
    run(world, RATE);
    NEAR(census_of(snow).x, start.x - 40, 3);
    run_until_rest(world, 10 * RATE);
    cr_assert(census_of(snow).count == start.count && census_of(snow).top > 190);
}

Test(air, wind_carries_a_dense_cloud_along_both_axes_but_not_through_a_wall)
{
    const uint32_t gas = define_gas("gas", 0);
    paint(world, gas, 240, 30, 80, 30);
    OK(silt_world_set_wind(world, (silt_vec){-100, 45}));
    run(world, RATE);
    NEAR(census_of(gas).x, 280 - 100, 4);
    NEAR(census_of(gas).y, 45 + 45, 4);

    paint(world, SILT_AIR, 0, 0, 400, 200);
    paint_diamond(world, 128, 128, 40);
    paint(world, gas, 118, 118, 20, 20);
    OK(silt_world_set_wind(world, (silt_vec){480, -480}));
    run(world, RATE);
    cr_assert_eq(count_in(world, gas, (silt_rect){88, 88, 81, 81}).count, 400);
}

Test(air, wind_pushes_spray_and_is_checked)
{
    REFUSED(world, silt_world_set_wind(world, (silt_vec){481, 0}), "wind");
    REFUSED(world, silt_world_set_wind(world, (silt_vec){0, NAN}), "wind");
    OK(silt_world_set_wind(world, (silt_vec){200, 0}));
    OK(silt_particles_fill(world, (silt_rect){100, 10, 2, 2}, SILT_WATER, (silt_vec){0, 0}, NULL));
    run(world, 5 * RATE);
    cr_assert(census_of(SILT_WATER).count == 4 && census_of(SILT_WATER).x > 130);
}

Test(air, sprayed_gas_flies_rises_and_keeps_its_amount)
{
    const uint32_t gas = define_gas("gas", 1);
    OK(silt_particles_fill(world, (silt_rect){20, 170, 10, 10}, gas, (silt_vec){400, 0}, NULL));
    run(world, 2 * RATE);
    const census found = census_of(gas);
    cr_assert(found.count == 100 && stats_of(world).particles == 0);
    cr_assert(found.x > 150 && found.y < 130, "it is at %g, %g", found.x, found.y);
}

Test(air, sprayed_fire_lasts_its_lifetime_in_either_form)
{
    OK(silt_particles_fill(world, (silt_rect){20, 100, 40, 40}, SILT_FIRE, (silt_vec){120, 0}, NULL));
    double seconds = 0;
    for (int step = 0; step < 2 * RATE; step++) {
        silt_tally carried;
        OK(silt_particles_count(world, whole(world), NULL, &carried));
        seconds += ((double)carried.pixels[SILT_FIRE] + count_of(world, SILT_FIRE)) / 1600 / RATE;
        run(world, 1);
    }
    NEAR(seconds, 0.5, 0.04);
    cr_assert(silt_world_at_rest(world));
}

Test(air, a_windy_fire_is_the_same_on_any_threads_and_after_a_save_or_a_rollback)
{
    OK(silt_world_set_wind(world, (silt_vec){75, -20}));
    paint(world, preset("alcohol"), 0, 190, 400, 10);
    sprinkle(world, preset("snow"), (silt_rect){0, 0, 400, 100}, 0.05F);
    sprinkle(world, preset("poison_gas"), (silt_rect){0, 100, 400, 60}, 0.2F);
    silt_blast blast;
    silt_blast_init(&blast, sizeof blast, (silt_point){130, 180}, 30);
    blast.fire = blast.smoke = 0.4F;
    OK(silt_explode(world, &blast, NULL, NULL, 0, 0, NULL));
    run(world, 8);
    silt_world *copy = copy_of(world, host_with(4, SILT_NO_BUDGET));
    const silt_checkpoint checkpoint = take(world);
    run(world, 15);
    OK(silt_checkpoint_restore(world, checkpoint));
    run(world, 40);
    run(copy, 40);
    cr_assert_eq(silt_world_hash(world), silt_world_hash(copy));
    cr_assert_gt(count_of(world, preset("blue_fire")), 100);
    silt_world_destroy(copy);
}
