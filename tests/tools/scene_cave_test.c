// Generated caves.
#include "scene_fixture.h"

TestSuite(scene_cave, .init = scratch_enter, .fini = close_scene);

static uint64_t terrain_hash(void)
{
    uint64_t hash;
    OK(silt_terrain_hash(world, whole(world), &hash));
    return hash;
}

Test(scene_cave, has_rock_air_water_and_lava_and_all_of_it_is_at_rest)
{
    load("{size: [901, 803], cave: {scale: 0.2, sky: 60, lake_depth: 40}}");
    const uint32_t expected[] = {SILT_AIR, SILT_STONE, SILT_WATER, SILT_LAVA};
    for (size_t i = 0; i < LENGTH_OF(expected); i++)
        cr_expect_gt(count_of(world, expected[i]), 1000, "material %u", expected[i]);
    cr_expect_eq(count_in(world, SILT_AIR, (silt_rect){0, 0, 901, 10}).count, 901 * 10);
    const census before = count_in(world, SILT_WATER, whole(world));
    run_until_rest(world, 40);
    const census after = count_in(world, SILT_WATER, whole(world));
    cr_expect(after.count == before.count && after.x == before.x && after.y == before.y);
    cr_expect_eq(stats_of(world).particles, 0);
}

Test(scene_cave, follows_from_its_seed)
{
    load("{size: [200, 200], seed: 5, cave: {scale: 0.1}}");
    const uint64_t first = terrain_hash();
    load("{size: [200, 200], seed: 5, cave: {scale: 0.1}}");
    cr_expect_eq(terrain_hash(), first);
    load("{size: [200, 200], seed: 6, cave: {scale: 0.1}}");
    cr_expect_neq(terrain_hash(), first);
}

Test(scene_cave, fits_one_pixel_and_refuses_the_largest_world)
{
    load("{size: [1, 1], cave: {}}");
    static const char VAST[] = "{size: [1048576, 1048576], cave: {}}";
    cr_expect_not(open_bytes(VAST, sizeof VAST - 1));
    cr_expect(strstr(message.text, "at most"), "%s", message.text);
}
