// Removing small, loose islands of pixels.
#include "support/twin.h"

#include <stdlib.h>

enum {
    SIDE = 150
};

static bool is_ground(silt_pixel pixel)
{
    return pixel.material == SILT_DIRT || pixel.material == SILT_STEEL;
}

// Floods the island of a pixel, and clears it if it is small, loose and inside `rect`. Returns the number of
// pixels cleared.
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
