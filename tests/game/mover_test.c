// Routes, and the removal of islands.
#include "twin.h"

#include <stdlib.h>

static const silt_point TRIANGLE[] = {{100, 100}, {140, 100}, {140, 130}};

Test(routes, a_route_is_followed_at_its_speed_once_in_a_loop_or_to_and_fro)
{
    // Where each mode is after 20, 60, 100, 140 and 180 px.
    const silt_point expected[3][5] = {{{120, 100}, {140, 120}, {140, 130}, {140, 130}, {140, 130}},
                                       {{120, 100}, {140, 120}, {116, 112}, {120, 100}, {140, 120}},
                                       {{120, 100}, {140, 120}, {140, 100}, {100, 100}, {140, 100}}};
    silt_world *world = new_world(300, 300);
    silt_body lifts[3];
    for (uint32_t mode = 3; mode-- > 0;)
        lifts[mode] = add(world, of_type(SILT_BODY_KINEMATIC, 100, 100, 5));
    run_until_rest(world, 60);
    for (uint32_t mode = 0; mode < 3; mode++)
        OK(silt_body_set_route(world, lifts[mode], TRIANGLE, 3, 40, mode));
    for (int i = 0; i < 5; i++) {
        run(world, i ? RATE : RATE / 2);
        for (int mode = 0; mode < 3; mode++)
            NEAR(distance(position_of(world, lifts[mode]), expected[mode][i]), 0, 0.01);
    }
    OK(silt_body_destroy(world, lifts[SILT_ROUTE_LOOP]));
    OK(silt_body_set_route(world, lifts[SILT_ROUTE_SHUTTLE], NULL, 0, 0, 0));
    run_until_rest(world, 60);
    silt_world_destroy(world);
}

Test(routes, a_lift_carries_what_lies_on_it_and_pushes_a_sleeper_in_its_way)
{
    silt_world *world = new_world(400, 300);
    const silt_body lift = add(world, of_type(SILT_BODY_KINEMATIC, 100, 200, 20)),
                    cargo = add(world, ball(100, 175, 5));
    const silt_body ram = add(world, of_type(SILT_BODY_KINEMATIC, 200, 292, 8)),
                    crate = add(world, ball(240, 292, 8));
    run_until_rest(world, 100);
    OK(silt_body_set_route(world, lift, TRIANGLE, 1, 25, SILT_ROUTE_ONCE));
    OK(silt_body_set_route(world, ram, &(silt_point){300, 292}, 1, 25, SILT_ROUTE_ONCE));
    run(world, 4 * RATE);
    NEAR(position_of(world, cargo).y, 75, 0.5);
    cr_assert_gt(position_of(world, crate).x, 315);
    silt_world_destroy(world);
}

enum {
    SIDE = 150
};

static bool is_ground(silt_pixel pixel)
{
    return pixel.material == SILT_DIRT || pixel.material == SILT_STEEL;
}

// Floods the island of a pixel, and clears it if it is small, loose and inside `rect`. Gives what it cleared.
static uint32_t clear_if_speck(silt_pixel *pixels, bool *seen, int32_t start, silt_rect rect, uint32_t size)
{
    static int32_t island[SIDE * SIDE];
    uint32_t count = 0;
    bool stays = false;
    seen[island[count++] = start] = true;
    for (uint32_t i = 0; i < count; i++) {
        const int32_t x = island[i] % SIDE, y = island[i] / SIDE;
        stays |= pixels[island[i]].material == SILT_STEEL || x < rect.x || y < rect.y ||
                 x >= rect.x + rect.width || y >= rect.y + rect.height;
        for (int32_t around = 0; around < 9; around++) {
            const int32_t nx = x + around % 3 - 1, ny = y + around / 3 - 1, next = ny * SIDE + nx;
            const bool wall = nx < 0 || ny < 0 || nx >= SIDE || ny >= SIDE;
            stays |= wall;
            if (!wall && !seen[next] && is_ground(pixels[next]))
                seen[island[count++] = next] = true;
        }
    }
    if (stays || count >= size)
        return 0;
    for (uint32_t i = 0; i < count; i++)
        pixels[island[i]] = (silt_pixel){0};
    return count;
}

Test(islands, the_islands_removed_are_those_that_a_flood_fill_finds)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        uint64_t random = seed;
        silt_world *world = new_world(SIDE, SIDE);
        sprinkle(world, SILT_DIRT, whole(world), (float)uniform(&random, 0.1, 0.45));
        sprinkle(world, SILT_STEEL, whole(world), 0.005F);
        sprinkle(world, SILT_SAND, whole(world), 0.05F);
        const int32_t inset = pick(&random, -10, 20);
        const silt_rect rect = {inset, inset + 3, SIDE - 2 * inset, SIDE - 2 * inset};
        const uint32_t size = (uint32_t)pick(&random, 2, 200);
        silt_pixel *expected = read_all(world);
        bool seen[SIDE * SIDE] = {0};
        uint32_t count = 0, removed;
        for (int32_t i = 0; i < SIDE * SIDE; i++)
            count += !seen[i] && is_ground(expected[i]) ? clear_if_speck(expected, seen, i, rect, size) : 0;
        OK(silt_terrain_remove_islands(world, rect, size, &removed));
        silt_pixel *found = read_all(world);
        cr_assert(removed == count && count > 0);
        cr_assert_arr_eq(found, expected, sizeof *found * SIDE * SIDE);
        free(expected);
        free(found);
        silt_world_destroy(world);
    }
}

Test(islands, a_sleeper_falls_when_its_island_is_removed)
{
    silt_world *world = new_world(100, 100);
    paint(world, SILT_DIRT, 45, 50, 10, 2);
    const silt_body body = add(world, ball(50, 46, 4));
    run_until_rest(world, 100);
    OK(silt_terrain_remove_islands(world, whole(world), 21, NULL));
    run(world, RATE);
    NEAR(position_of(world, body).y, 96, 0.2);
    silt_world_destroy(world);
}
