// Explosions.
#include "particles/pools.h"

Test(blast, carves_by_hardness_and_reports_what_it_removed)
{
    const uint32_t materials[] = {SILT_DIRT, SILT_STONE, SILT_STEEL};
    for (size_t i = 0; i < LENGTH(materials); i++) {
        silt_world *world = new_world(200, 200);
        paint(world, materials[i], 0, 0, 200, 200);
        silt_material material;
        OK(silt_material_get(world, materials[i], &material, sizeof material));
        const double reach = materials[i] == SILT_STEEL ? 0 : 50 * fmin(2 - 2 * (double)material.hardness, 1);
        const silt_tally removed = explode(world, 100, 100, 50, 0);
        cr_assert_eq(removed.pixels[materials[i]], (uint64_t)count_of(world, SILT_AIR));
        NEAR(count_of(world, SILT_AIR), M_PI * reach * reach, 40);
        cr_assert_eq(stats_of(world).particles, 0);
        silt_world_destroy(world);
    }
}

Test(blast, throws_its_share_as_debris)
{
    silt_world *world = new_world(200, 200);
    paint(world, SILT_DIRT, 0, 100, 200, 100);
    const silt_tally removed = explode(world, 100, 100, 40, 0.25F);
    const crowd debris = crowd_of(world, SILT_DIRT);
    NEAR(debris.pixels / (double)removed.pixels[SILT_DIRT], 0.25, 0.03);
    NEAR(debris.mean_speed, 5 * 40, 20);
    silt_world_destroy(world);
}

Test(blast, everything_lands_again_though_debris_buries_spray)
{
    for (int i = 0; i < 3; i++) {
        silt_world *world = new_world(400, 300);
        paint(world, SILT_DIRT, 0, 200, 400, 100);
        paint(world, SILT_WATER, 150, 200, 50, 30);
        paint(world, SILT_SAND, 210, 200, 50, 30);
        explode(world, 196 + 5 * i, 218, 40, 1);
        run_until_settled(world, 60 * RATE);
        cr_assert_eq(count_of(world, SILT_WATER), 1500);
        cr_assert_eq(count_of(world, SILT_SAND), 1500);
        cr_assert_eq(count_of(world, SILT_DIRT), 40000 - 3000);
        silt_world_destroy(world);
    }
}

Test(blast, pushes_and_reports_what_is_within_two_radii)
{
    silt_world *world = new_weightless_world(400, 400);
    const silt_body near = add(world, ball(235, 200, 5)), far = add(world, ball(200, 290, 5));
    emit(world, SILT_WATER, (silt_point){170, 200}, (silt_vec){0, 0});
    silt_blast blast;
    silt_blast_init(&blast, sizeof blast, (silt_point){200, 200}, 30);
    silt_blast_hit hit;
    uint32_t count;
    REFUSED_WITH(world, silt_explode(world, &blast, NULL, &hit, sizeof hit, 0, &count), SILT_ERROR_BUFFER,
                 "1");
    cr_assert_eq(count, 1);

    OK(silt_explode(world, &blast, NULL, &hit, sizeof hit, 1, &count));
    cr_assert_eq(hit.body, near);
    NEAR(hit.exposure, 0.5, 1e-4);
    NEAR(state_of(world, near).velocity.x, (double)hit.impulse.x / (M_PI * 25), 1e-2);
    NEAR(state_of(world, near).velocity.x, 75, 1e-2);
    NEAR(speed_of(state_of(world, far)), 0, 0);
    run(world, 10);
    cr_assert_lt(crowd_of(world, SILT_WATER).x, 165);
    silt_world_destroy(world);
}

Test(blast, lit_gunpowder_blows_a_crater)
{
    silt_world *world = new_world(200, 200);
    paint(world, SILT_DIRT, 0, 100, 200, 100);
    paint(world, SILT_GUNPOWDER, 85, 100, 30, 20);
    paint(world, SILT_FIRE, 95, 98, 10, 2);
    run(world, 5 * RATE);
    cr_assert_eq(amount_of(world, SILT_GUNPOWDER), 0);
    cr_assert_lt(amount_of(world, SILT_DIRT), 20000 - 600 - 100);
    silt_world_destroy(world);
}

// The most of a material that is ever above a height, in either form, in the next second.
static int most_above(silt_world *world, uint32_t material, int32_t y)
{
    const silt_rect sky = {0, 0, whole(world).width, y};
    int most = 0;
    for (int i = 0; i < 12; i++) {
        run(world, RATE / 12);
        const int found = count_in(world, material, sky).count + crowd_in(world, material, sky).pixels;
        most = found > most ? found : most;
    }
    return most;
}

Test(blast, on_the_ground_throws_dirt_into_the_air)
{
    silt_world *world = new_world(300, 200);
    paint(world, SILT_DIRT, 0, 120, 300, 80);
    explode(world, 150, 117, 30, 0.3F);
    cr_assert_gt(most_above(world, SILT_DIRT, 105), 100);
    silt_world_destroy(world);
}

Test(blast, in_a_cliff_throws_dirt_out_of_its_face)
{
    silt_world *world = new_weightless_world(300, 200);
    paint(world, SILT_DIRT, 0, 0, 100, 200);
    explode(world, 95, 100, 20, 1);
    const double before = crowd_of(world, SILT_DIRT).x;
    run(world, 3);
    // The debris flies at five radii a second, nearly all of it to the right.
    NEAR(crowd_of(world, SILT_DIRT).x - before, 5.0 * 20 * 3 / RATE, 1);
    silt_world_destroy(world);
}

Test(blast, in_a_lake_throws_a_plume_from_any_depth_and_beside_a_wall)
{
    const silt_point places[] = {{80, 135}, {80, 260}, {10, 180}};
    for (size_t i = 0; i < LENGTH(places); i++) {
        silt_world *world = new_world(160, 300);
        paint(world, SILT_WATER, 0, 100, 160, 200);
        explode(world, places[i].x, places[i].y, 30, 0.3F);
        const int left = amount_of(world, SILT_WATER);
        cr_assert_gt(most_above(world, SILT_WATER, 85), 200, "place %zu", i);
        cr_assert_eq(amount_of(world, SILT_WATER), left);
        silt_world_destroy(world);
    }
}

Test(blast, throws_nothing_through_a_wall_that_stands)
{
    silt_world *world = new_world(160, 200);
    paint(world, SILT_WATER, 0, 60, 160, 41);
    paint(world, SILT_STEEL, 0, 101, 160, 1);
    paint(world, SILT_SAND, 0, 102, 160, 98);
    explode(world, 80, 125, 30, 1);
    cr_assert_eq(most_above(world, SILT_SAND, 101), 0);
    const silt_rect under = {0, 102, 160, 98};
    cr_assert_eq(count_in(world, SILT_WATER, under).count + crowd_in(world, SILT_WATER, under).pixels, 0);
    silt_world_destroy(world);
}
