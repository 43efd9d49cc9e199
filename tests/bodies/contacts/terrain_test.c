// Bodies against pixels: bouncing, rolling, thin walls, and sand.
#include "support/checks.h"

#include <stdlib.h>

// A staircase that falls 1 px in `tread` to the right, with a disc of radius 12 lying on it.
static silt_body_def disc_on_stairs(silt_world *world, uint32_t material, int32_t tread)
{
    const silt_rect all = whole(world);
    for (int32_t x = 0; x < all.width; x += tread)
        paint(world, material, x, 100 + x / tread, tread, 20);
    return ball(100, 99.5 + 100.0 / tread - 12.4 * hypot(1, 1.0 / tread), 12);
}

static double slid_in(silt_world *world, silt_body body, int steps)
{
    const silt_point from = state_of(world, body).position;
    run(world, steps);
    const silt_point to = state_of(world, body).position;
    return hypot(to.x - from.x, to.y - from.y);
}

Test(ground, a_bounce_keeps_the_square_of_the_larger_restitution)
{
    for (int springy_floor = 0; springy_floor < 2; springy_floor++) {
        silt_world *world = new_world(100, 300);
        silt_material floor;
        OK(silt_material_get(world, SILT_STONE, &floor, sizeof floor));
        floor.restitution = springy_floor ? 0.8F : 0.3F;
        OK(silt_material_define(world, &floor, NULL));
        paint(world, SILT_STONE, 0, 256, 100, 1);
        silt_body_def def = ball(50, 51, 5);
        def.restitution = 0.6F;
        const silt_body body = add(world, def);
        run(world, RATE + 5);
        while (state_of(world, body).velocity.y < 0)
            run(world, 1);
        NEAR(251 - state_of(world, body).position.y, 200 * (springy_floor ? 0.64 : 0.36), 8);
        run_until_rest(world, 20 * RATE);
        NEAR(state_of(world, body).position.y, 251, 0.3);
        silt_world_destroy(world);
    }
}

Test(ground, a_disc_rolls_down_stairs_as_down_a_ramp_and_slides_without_friction)
{
    for (int i = 0; i < 8; i++) {
        const int32_t tread = 1 + i / 2;
        silt_world *world = new_world(700, 800);
        silt_body_def def = disc_on_stairs(world, SILT_STONE, tread);
        def.friction = (float)(i % 2);
        const double expected = (i % 2 ? 2.0 / 3 : 1) * GRAVITY * sin(atan(1.0 / tread)) * 1.5 * 1.5 / 2;
        NEAR(slid_in(world, add(world, def), 3 * RATE / 2), expected, 0.12 * expected);
        silt_world_destroy(world);
    }
}

Test(ground, a_sliding_disc_rolls_on_at_two_thirds_of_its_speed)
{
    silt_world *world = new_world(1000, 100);
    silt_body_def def = ball(50, 92, 8);
    def.velocity.x = 150;
    const silt_body body = add(world, def);
    run(world, 6);
    NEAR(state_of(world, body).velocity.x, 150 - 0.6 * GRAVITY * 0.1, 4);
    run(world, 2 * RATE);
    NEAR(state_of(world, body).velocity.x, 100, 2);
    NEAR(state_of(world, body).spin * 8, 100, 3);
    silt_world_destroy(world);
}

Test(ground, rolling_resistance_holds_a_disc_on_slopes_up_to_its_value)
{
    for (int holds = 0; holds < 2; holds++) {
        silt_world *world = new_world(700, 400);
        silt_body_def def = disc_on_stairs(world, SILT_STONE, 4);
        def.rolling_resistance = holds ? 0.35F : 0.15F;
        const double pull = 2.0 / 3 * GRAVITY * cos(atan(0.25)) * (0.25 - 0.15);
        NEAR(slid_in(world, add(world, def), 3 * RATE), holds ? 0 : pull * 9 / 2, holds ? 2 : 30);
        cr_assert_eq(stats_of(world).awake_bodies, !holds);
        silt_world_destroy(world);
    }
}

Test(ground, rolling_resistance_stops_a_disc_in_the_distance_that_theory_gives)
{
    silt_world *world = new_world(1000, 100);
    silt_body_def def = ball(50, 90, 10);
    def.velocity.x = 100;
    def.spin = 10;
    def.rolling_resistance = 0.1F;
    NEAR(slid_in(world, add(world, def), 6 * RATE), 100 * 100 / (2 * 2.0 / 3 * 0.1 * GRAVITY), 15);
    cr_assert_eq(stats_of(world).awake_bodies, 0);
    silt_world_destroy(world);
}

Test(ground, a_ball_of_any_size_rolls_over_chunk_seams_without_a_bump)
{
    const float radii[] = {0.5F, 1, 6, 70, 512};
    for (size_t i = 0; i < LENGTH(radii); i++) {
        silt_world *world = new_world(3000, 1300);
        paint(world, SILT_DIRT, 0, 1280, 3000, 20);
        silt_body_def def = ball(600, 1280 - radii[i], radii[i]);
        def.velocity.x = 233;
        def.spin = 233 / radii[i];
        const silt_body body = add(world, def);
        run(world, 30);
        const double height = state_of(world, body).position.y;
        NEAR(height, 1280 - radii[i], 0.3);
        for (int step = 0; step < 150; step++) {
            run(world, 1);
            NEAR(state_of(world, body).position.y, height, 0.025);
        }
        NEAR(state_of(world, body).velocity.x, 233, 4);
        silt_world_destroy(world);
    }
}

Test(ground, a_shot_square_at_a_thin_wall_comes_straight_back)
{
    silt_world *world = new_weightless_world(20000, 512);
    paint(world, SILT_STONE, 10240, 0, 1, 512);
    silt_body bodies[200];
    uint64_t seed = 6;
    for (int i = 0; i < 200; i++) {
        const float speed = RATE * powf(500, (float)i / 199);
        silt_body_def def = ball(10238 - uniform(&seed, 0, 2) * speed / RATE, 255 + (i % 17) / 8.0, 1);
        def.velocity.x = speed;
        def.restitution = 1;
        def.mask = 0;
        bodies[i] = add(world, def);
    }
    run(world, 8);
    for (int i = 0; i < 200; i++) {
        const silt_body_state end = state_of(world, bodies[i]);
        cr_assert_lt(end.position.x, 10240);
        NEAR(end.velocity.x / (RATE * pow(500, i / 199.0)), -1, 0.01);
        NEAR(end.velocity.y, 0, 0.01);
    }
    silt_world_destroy(world);
}

Test(ground, no_speed_or_step_length_takes_a_body_through_a_diagonal_wall)
{
    for (int slow = 0; slow < 2; slow++) {
        silt_world_config config = config_for(400, 400);
        config.step_seconds = slow ? 0.1F : 1.0F / RATE;
        config.substeps = slow ? 1 : 4;
        silt_world *world = world_from(&config, 1);
        paint_diamond(world, 200, 200, 150);
        uint64_t seed = 7;
        silt_body bodies[150];
        for (int i = 0; i < 150; i++) {
            silt_body_def def =
                ball(uniform(&seed, 140, 260), uniform(&seed, 140, 260), (float)uniform(&seed, 0.5, 4));
            const double speed = 60 * pow(1500, i / 150.0), angle = uniform(&seed, 0, 2 * M_PI);
            def.velocity = (silt_vec){(float)(speed * cos(angle)), (float)(speed * sin(angle))};
            def.restitution = 0.9F;
            bodies[i] = add(world, def);
        }
        run(world, 2 * RATE);
        for (int i = 0; i < 150; i++) {
            const silt_point at = state_of(world, bodies[i]).position;
            cr_assert_lt(fabs(at.x - 200.5) + fabs(at.y - 200.5), 150, "body %d left", i);
        }
        silt_world_destroy(world);
    }
}

Test(ground, elastic_balls_in_a_rough_cave_neither_lodge_nor_gain_speed)
{
    silt_world *world = new_weightless_world(300, 300);
    uint64_t seed = 8;
    for (int i = 0; i < 200; i++)
        paint_disc(world, SILT_STONE, uniform(&seed, 0, 300), uniform(&seed, 0, 300),
                   (float)uniform(&seed, 1, 9));
    paint_disc(world, SILT_AIR, 150, 150, 40);
    silt_body bodies[40];
    for (int i = 0; i < 40; i++) {
        silt_body_def def = ball(150, 150, 3);
        def.velocity = (silt_vec){300 * cosf((float)i), 300 * sinf((float)i)};
        def.restitution = 1;
        def.friction = 0;
        def.mask = 0;
        bodies[i] = add(world, def);
    }
    for (int round = 0; round < 50; round++) {
        run(world, 20);
        for (int i = 0; i < 40; i++) {
            const silt_body_state now = state_of(world, bodies[i]);
            cr_assert_leq(speed_of(now), 303);
            cr_assert_eq(pixel_at(world, (int32_t)now.position.x, (int32_t)now.position.y).material,
                         SILT_AIR);
        }
    }
    silt_world_destroy(world);
}

Test(ground, sleepers_fall_at_once_when_a_shelf_in_the_next_chunk_goes)
{
    silt_world *world = new_cells(300, 600);
    paint(world, SILT_DIRT, 0, 256, 300, 4);
    paint(world, SILT_SAND, 200, 246, 100, 10);
    const silt_body on_shelf = add(world, ball(50, 250, 6)), on_sand = add(world, ball(270, 240, 6));
    run_until_rest(world, 10 * RATE);
    paint(world, SILT_AIR, 0, 256, 300, 4);
    run(world, RATE / 2);
    NEAR(state_of(world, on_shelf).position.y, 250 + GRAVITY / 8, 3);
    NEAR(state_of(world, on_sand).position.y, 240 + GRAVITY / 8, 6);
    cr_assert_gt(count_in(world, SILT_SAND, whole(world)).top, 246 + GRAVITY / 8 - 5);
    silt_world_destroy(world);
}

Test(ground, only_pixels_with_the_solid_flag_bear_a_body)
{
    silt_world *world = new_world(100, 200);
    silt_brush scenery;
    silt_brush_init(&scenery, sizeof scenery, SILT_STONE);
    scenery.clear_flags = SILT_PIXEL_SOLID;
    OK(silt_terrain_paint_rect(world, (silt_rect){0, 50, 100, 50}, &scenery));
    paint(world, SILT_GLASS, 0, 150, 100, 1);
    const silt_body body = add(world, ball(50, 20, 5));
    run_until_rest(world, 5 * RATE);
    NEAR(state_of(world, body).position.y, 145, 0.3);
    cr_assert_eq(count_of(world, SILT_STONE), 100 * 50);
    silt_world_destroy(world);
}

// The pixels of matter whose centres are inside a body by more than the overlap with which sand bears it.
static int pixels_inside(const silt_world *world, silt_body body)
{
    const silt_body_state state = state_of(world, body);
    const silt_rect all = whole(world);
    silt_pixel *pixels = read_all(world);
    int inside = 0;
    for (int32_t y = 0; y < all.height; y++)
        for (int32_t x = 0; x < all.width; x++)
            inside += pixels[y * all.width + x].material != SILT_AIR &&
                      hypot(x + 0.5 - state.position.x, y + 0.5 - state.position.y) < state.radius - 1.5;
    free(pixels);
    return inside;
}

Test(ground, resting_sand_bears_a_body_and_falling_sand_does_not)
{
    silt_world *world = new_cells(200, 600);
    paint(world, SILT_SAND, 0, 550, 200, 50);
    const silt_body resting = add(world, ball(40, 540, 10));
    sprinkle(world, SILT_SAND, (silt_rect){120, 100, 60, 60}, 0.05F);
    const int grains = count_of(world, SILT_SAND);
    run(world, 2);
    silt_body_def def = ball(150, 60, 20);
    def.velocity.y = 300;
    const silt_body boulder = add(world, def);
    run(world, RATE / 2);
    NEAR(state_of(world, boulder).velocity.y, 300 + GRAVITY / 2, 25);
    run(world, 3 * RATE);
    NEAR(state_of(world, resting).position.y, 540, 2);
    cr_assert_eq(count_of(world, SILT_SAND), grains);
    silt_world_destroy(world);
}

Test(ground, sand_heaps_on_a_body_and_falls_when_it_leaves)
{
    silt_world *world = new_cells(300, 300);
    silt_body_def def = ball(128, 128, 40);
    def.type = SILT_BODY_KINEMATIC;
    const silt_body body = add(world, def);
    paint(world, SILT_SAND, 108, 40, 40, 30);
    run_until_rest(world, 20 * RATE);
    cr_assert_gt(count_in(world, SILT_SAND, (silt_rect){88, 0, 80, 128}).count, 100);
    OK(silt_body_set_velocity(world, body, (silt_vec){50, -10}, 0));
    for (int round = 0; round < 12; round++) {
        cr_assert_eq(pixels_inside(world, body), 0);
        run(world, 10);
    }
    OK(silt_body_destroy(world, body));
    run_until_rest(world, 20 * RATE);
    cr_assert_eq(count_in(world, SILT_SAND, (silt_rect){0, 260, 300, 40}).count, 40 * 30);
    silt_world_destroy(world);
}

Test(ground, a_body_driven_through_sand_and_water_loses_none_of_them)
{
    silt_world *world = new_cells(300, 200);
    paint(world, SILT_SAND, 0, 150, 300, 50);
    paint(world, SILT_WATER, 0, 120, 300, 30);
    silt_body_def def = ball(30, 155, 15);
    def.type = SILT_BODY_KINEMATIC;
    def.velocity.x = 100;
    const silt_body plough = add(world, def);
    for (int round = 0; round < 14; round++) {
        run(world, 10);
        cr_assert_eq(count_of(world, SILT_SAND), 300 * 50);
        cr_assert_eq(count_of(world, SILT_WATER), 300 * 30);
        cr_assert_lt(pixels_inside(world, plough), 15);
    }
    silt_world_destroy(world);
}
