// Files of each version, which every later release must open. How a world goes on from them may change.
#include "inventory.h"
#include "support/libc.h"
#include "twins.h"

#include <stdlib.h>

// A zero follows the bytes.
static saved read_file(const char *path)
{
    enum {
        ROOM = 1 << 16
    };
    FILE *file = fopen(path, "rb");
    cr_assert_not_null(file, "%s does not open", path);
    saved whole = {.bytes = calloc(ROOM, 1)};
    whole.size = fread(whole.bytes, 1, ROOM - 1, file);
    cr_assert(feof(file) && fclose(file) == 0);
    return whole;
}

static silt_world *open_snapshot(const char *path)
{
    silt_world *world = NULL;
    OK(silt_snapshot_load_file(path, NULL, &world));
    return world;
}

static void assert_inventory(const char *snapshot_path, const char *region_path, const char *inventory_path)
{
    silt_world *world = open_snapshot(snapshot_path);
    const saved region = read_file(region_path), expected = read_file(inventory_path);
    FILE *out = tmpfile();
    cr_assert_not_null(out);
    OK(inventory_of_showcase(world, out));
    OK(inventory_of_diorama(region.bytes, region.size, out));
    char *found = take_text(out);
    cr_assert_not_null(found);
    cr_assert_str_eq(found, (char *)expected.bytes, "the files hold:\n%s", found);
    free(found);
    free(region.bytes);
    free(expected.bytes);
    silt_world_destroy(world);
}

Test(fixture, version_1_snapshot_and_region_open_with_all_that_was_saved)
{
    assert_inventory(FIXTURE "1.silt", FIXTURE "1.region", FIXTURE "1.txt");
}

Test(fixture, version_2_snapshot_and_region_open_with_all_that_was_saved)
{
    assert_inventory(FIXTURE "2.silt", FIXTURE "2.region", FIXTURE "2.txt");
}

Test(fixture, version_1_snapshot_has_what_the_showcase_put_there_and_steps)
{
    silt_world *world = open_snapshot(FIXTURE "1.silt");
    const silt_rect all = whole(world);
    cr_assert(all.width == SHOWCASE_WIDTH && all.height == SHOWCASE_HEIGHT && stats_of(world).step == 100);
    uint32_t slime;
    silt_material material;
    OK(silt_material_find(world, "slime", &slime));
    OK(silt_material_get(world, slime, &material, sizeof material));
    cr_assert(material.density == 1.25F && material.color == 0x55cc44);
    cr_assert_eq(count_in(world, SILT_STEEL, (silt_rect){0, 120, 128, 8}).count, 128 * 8);
    const silt_pixel hill = pixel_at(world, 150, 369);
    cr_assert(hill.r == 150 && hill.g == 139 && hill.b == 40 && hill.material == SILT_DIRT);

    const silt_body_state peg = state_of(world, showcase_find(world, SHOWCASE_PEG));
    cr_assert(peg.position.x == 64.25 && peg.position.y == 20.5 && peg.radius == 3);
    cr_assert_not(state_of(world, showcase_find(world, SHOWCASE_SLEEPER)).awake);
    cr_assert(stats_of(world).particles > 500 && stats_of(world).bodies > 300);
    run(world, 5);
    silt_world_destroy(world);
}
