// Powders: falling, sliding and heaping.
#include "support/checks.h"

#include <stdlib.h>
#include <string.h>

enum {
    TERMINAL_SPEED = 8 // px a step, at most
};

static census sand_in(const silt_world *world)
{
    return count_in(world, SILT_SAND, whole(world));
}

Test(powder, falls_as_a_free_body_would_at_any_step_length)
{
    const int rates[] = {30, 60, 120, 240, 1000};
    for (size_t i = 0; i < LENGTH(rates); i++) {
        silt_world_config config = cells_config(10, 400);
        config.step_seconds = 1.0F / (float)rates[i];
        silt_world *world = world_from(&config, 1);
        paint(world, SILT_SAND, 5, 0, 1, 1);
        run(world, rates[i] / 2);
        // A pixel cannot be as slow as a body that starts from rest.
        NEAR(sand_in(world).top, GRAVITY / 8 + 10, 12);
        silt_world_destroy(world);
    }
}

Test(powder, never_passes_its_terminal_speed_or_a_thin_shelf)
{
    silt_world *world = new_cells(40, 1500);
    paint(world, SILT_SAND, 0, 0, 40, 3);
    paint(world, SILT_GLASS, 0, 1280, 40, 1);
    run(world, 100);
    const int top = sand_in(world).top;
    run(world, 20);
    NEAR(sand_in(world).top - top, 20 * (TERMINAL_SPEED - 0.5), 1);
    run_until_rest(world, 300);
    cr_assert_eq(count_in(world, SILT_SAND, (silt_rect){0, 1277, 40, 3}).count, 40 * 3);
    silt_world_destroy(world);
}

Test(powder, a_sleeping_picture_falls_in_one_piece_across_tiles_and_chunks)
{
    enum {
        WIDTH = 300,
        HEIGHT = 200
    };
    static silt_pixel picture[HEIGHT][WIDTH], fallen[HEIGHT][WIDTH];
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        picture[i / WIDTH][i % WIDTH] = (silt_pixel){i % WIDTH, i / WIDTH, 7, SILT_PIXEL_SOLID, SILT_SAND};
    const silt_world_config config = cells_config(WIDTH, 1000);
    silt_world *world = world_from(&config, 3);
    OK(silt_terrain_write(world, (silt_rect){0, 120, WIDTH, HEIGHT}, picture[0], sizeof picture[0]));
    paint(world, SILT_DIRT, 0, 320, WIDTH, 1);
    run_until_rest(world, 20);
    paint(world, SILT_AIR, 0, 320, WIDTH, 1);
    for (int round = 0; round < 8; round++) {
        run(world, 11);
        const silt_rect now = {0, sand_in(world).top, WIDTH, HEIGHT};
        OK(silt_terrain_read(world, now, fallen[0], sizeof fallen[0]));
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            fallen[i / WIDTH][i % WIDTH].flags &= SILT_PIXEL_FLAGS;
        cr_assert_eq(memcmp(fallen, picture, sizeof picture), 0, "torn in round %d", round);
    }
    cr_assert_gt(sand_in(world).top, 400);
    silt_world_destroy(world);
}

static double heap_degrees(const silt_world *world, uint32_t material)
{
    // From the width of two rows, which leaves out the rounded top.
    const census heap = count_in(world, material, whole(world));
    const int32_t rise = (heap.bottom - heap.top) * 3 / 4, width = whole(world).width;
    const int lower = count_in(world, material, (silt_rect){0, heap.bottom, width, 1}).count;
    const int upper = count_in(world, material, (silt_rect){0, heap.bottom - rise, width, 1}).count;
    return atan2(2 * rise, lower - upper) * 180 / M_PI;
}

Test(powder, heaps_at_its_own_angle_stays_centred_and_sleeps)
{
    const float angles[] = {10, 20, 34, 45, 60};
    for (size_t i = 0; i < LENGTH(angles); i++) {
        silt_world *world = new_cells(512, 300);
        silt_material sand;
        OK(silt_material_get(world, SILT_SAND, &sand, sizeof sand));
        sand.heap_angle = angles[i];
        OK(silt_material_define(world, &sand, NULL));
        paint(world, SILT_SAND, 250, 0, 12, 280);
        run_until_rest(world, 20 * RATE);
        NEAR(heap_degrees(world, SILT_SAND), angles[i], 3);
        NEAR(sand_in(world).x, 256, 3);
        silt_world_destroy(world);
    }
}

Test(powder, a_steady_pour_builds_a_cone_and_not_a_spire)
{
    silt_world *world = new_cells(400, 200);
    for (int step = 0; step < 10 * RATE; step++) {
        paint(world, SILT_SAND, 195, 0, 10, 1);
        run(world, 1);
    }
    const int flank = count_in(world, SILT_SAND, (silt_rect){180, 0, 1, 200}).count;
    const int foot = count_in(world, SILT_SAND, (silt_rect){140, 0, 1, 200}).count;
    NEAR(atan2(flank - foot, 40) * 180 / M_PI, 34, 5);
    silt_world_destroy(world);
}

Test(powder, streams_that_meet_on_a_chunk_corner_keep_their_counts)
{
    const silt_world_config config = cells_config(512, 400);
    silt_world *world = world_from(&config, 4);
    for (int32_t i = 2; i < 100; i++) {
        paint(world, SILT_STEEL, 255 - i, 256 - i, 1, 1);
        paint(world, SILT_STEEL, 256 + i, 256 - i, 1, 1);
    }
    paint(world, SILT_SAND, 190, 100, 30, 50);
    paint(world, SILT_GRAVEL, 292, 100, 30, 50);
    run_until_rest(world, 30 * RATE);
    const silt_rect below = {0, 256, 512, 144};
    cr_assert_eq(count_in(world, SILT_SAND, below).count, 30 * 50);
    cr_assert_eq(count_in(world, SILT_GRAVEL, below).count, 30 * 50);
    silt_world_destroy(world);
}

Test(powder, leaves_by_an_open_edge)
{
    silt_world_config config = cells_config(101, 99);
    config.edges = SILT_EDGES_OPEN;
    silt_world *world = world_from(&config, 1);
    paint(world, SILT_STONE, 0, 90, 60, 1);
    paint(world, SILT_SAND, 0, 0, 101, 60);
    run_until_rest(world, 20 * RATE);
    NEAR(sand_in(world).count, 30 * 30 * tan(34 * M_PI / 180), 60);
    NEAR(sand_in(world).x, 30, 1);
    cr_assert_eq(count_in(world, SILT_SAND, (silt_rect){-64, -64, 256, 256}).count, sand_in(world).count);
    silt_world_destroy(world);
}

Test(powder, hangs_without_gravity_and_falls_when_it_returns)
{
    silt_world *world = new_weightless_world(100, 200);
    paint(world, SILT_SAND, 40, 20, 20, 20);
    run_until_rest(world, 20);
    NEAR(sand_in(world).y, 30, 1e-6);
    OK(silt_world_set_gravity(world, (silt_vec){0, 400}));
    run_until_rest(world, 10 * RATE);
    cr_assert_gt(sand_in(world).top, 175);
    silt_world_destroy(world);
}

Test(powder, only_the_tiles_near_what_moves_are_awake)
{
    silt_world *world = new_cells(4096, 1024);
    paint(world, SILT_SAND, 0, 512, 4096, 512);
    run_until_rest(world, 20);
    paint(world, SILT_SAND, 2000, 0, 4, 4);
    for (int step = 0; step < RATE; step++) {
        run(world, 1);
        cr_assert_leq(stats_of(world).awake_tiles, 2);
    }
    cr_assert_eq(pixel_at(world, 2000, 0).material, SILT_AIR);
    silt_world_destroy(world);
}
