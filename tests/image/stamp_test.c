// Stamping: which rule gives each pixel its material.
#include "files.h"
#include "support/support.h"

#include <stdlib.h>

enum {
    ROW = 4,
    MAX_IMAGES = 4
};

#define OPAQUE(color) (0xff000000 | (color))

static silt_world *world;
static silt_stamp stamp;
static silt_image *images[MAX_IMAGES];
static size_t image_count;

static void set_up(void)
{
    world = new_world(512, 512);
    silt_stamp_init(&stamp, sizeof stamp);
}

static void tear_down(void)
{
    silt_world_destroy(world);
    for (size_t i = 0; i < image_count; i++)
        silt_image_destroy(images[i]);
}

TestSuite(stamp, .init = set_up, .fini = tear_down);

// Colours are 0xAARRGGBB.
static silt_image *image_of(int32_t width, int32_t height, const uint32_t *colors)
{
    const size_t area = (size_t)width * (size_t)height;
    uint8_t *rgba = malloc(4 * area);
    cr_assert_not_null(rgba);
    for (size_t i = 0; i < 4 * area; i++)
        rgba[i] = (uint8_t)(colors[i / 4] >> (i % 4 == 3 ? 24 : 16 - i % 4 * 8));
    OK(silt_image_from_rgba(rgba, width, height, 4 * (size_t)width, NULL, &images[image_count]));
    free(rgba);
    return images[image_count++];
}

#define ROW_OF(...) image_of(ROW, 1, (uint32_t[]){__VA_ARGS__})

// Gives the notice.
static uint32_t expect_materials(const silt_image *image, const uint32_t materials[ROW])
{
    uint32_t notice;
    OK(silt_terrain_stamp(world, image, &stamp, &notice));
    for (int32_t x = 0; x < ROW; x++)
        cr_expect_eq(pixel_at(world, x, stamp.y).material, materials[x], "at x = %d", x);
    return notice;
}

#define EXPECT_MATERIALS(image, ...) expect_materials(image, (uint32_t[]){__VA_ARGS__})

Test(stamp, faint_and_magenta_pixels_are_air)
{
    const silt_image *image = ROW_OF(OPAQUE(0), 0x7f123456, 0x80123456, OPAQUE(0xff00ff));
    cr_expect_eq(EXPECT_MATERIALS(image, SILT_DIRT, SILT_AIR, SILT_DIRT, SILT_AIR), SILT_STAMP_PLAIN);
    const silt_pixel pixel = pixel_at(world, 2, 0);
    cr_expect(pixel.r == 0x12 && pixel.g == 0x34 && pixel.b == 0x56);
    cr_expect_eq(pixel.flags, SILT_PIXEL_SOLID | SILT_PIXEL_DESTRUCTIBLE);
}

Test(stamp, plain_background_is_air_when_nothing_else_is)
{
    const uint32_t black = OPAQUE(0), white = OPAQUE(0xffffff), red = OPAQUE(0xff0000);
    cr_expect_eq(EXPECT_MATERIALS(ROW_OF(black, white, red, black), SILT_AIR, SILT_DIRT, SILT_DIRT, SILT_AIR),
                 SILT_STAMP_BLACK_IS_AIR);
    stamp.y++;
    cr_expect_eq(EXPECT_MATERIALS(ROW_OF(white, white, red, black), SILT_AIR, SILT_AIR, SILT_DIRT, SILT_DIRT),
                 SILT_STAMP_WHITE_IS_AIR);
    stamp.y++;
    cr_expect_eq(EXPECT_MATERIALS(ROW_OF(red, white, red, black), SILT_DIRT, SILT_DIRT, SILT_DIRT, SILT_DIRT),
                 SILT_STAMP_NO_AIR);
}

Test(stamp, named_air_color_takes_the_place_of_magenta)
{
    stamp.air_color = 0x87ceeb;
    stamp.material = SILT_STONE;
    EXPECT_MATERIALS(ROW_OF(OPAQUE(0x87ceeb), OPAQUE(0xebce87), OPAQUE(0xff00ff), 0), SILT_AIR, SILT_STONE,
                     SILT_STONE, SILT_AIR);
}

Test(stamp, mask_decides_first_and_the_image_gives_the_color)
{
    const uint32_t grey = OPAQUE(0x808080), red = OPAQUE(0xff0000);
    stamp.mask = ROW_OF(0x00ff0000, red, grey, grey);
    stamp.colors = &(silt_stamp_rule){0xff0000, SILT_STEEL};
    stamp.color_count = 1;
    EXPECT_MATERIALS(ROW_OF(grey, 0x00010203, red, 0), SILT_AIR, SILT_STEEL, SILT_DIRT, SILT_AIR);
    cr_expect_eq(pixel_at(world, 1, 0).b, 3);
}

Test(stamp, indices_tell_equal_colors_apart_and_win_over_colors)
{
    static image_file file;
    png_file_with_palette(&file);
    OK(silt_image_decode(file.at, file.size, NULL, &images[image_count++]));
    stamp.indices = &(silt_stamp_rule){1, SILT_GLASS};
    stamp.colors = &(silt_stamp_rule){0xff0000, SILT_STEEL};
    stamp.index_count = stamp.color_count = 1;
    EXPECT_MATERIALS(images[0], SILT_STEEL, SILT_GLASS, SILT_AIR, SILT_DIRT);
}

Test(stamp, palette_reads_built_in_colors_unless_a_rule_names_them)
{
    silt_material water, ice;
    OK(silt_material_get(world, SILT_WATER, &water, sizeof water));
    OK(silt_material_get(world, SILT_ICE, &ice, sizeof ice));
    stamp.palette = 1;
    stamp.colors = &(silt_stamp_rule){ice.color, SILT_WOOD};
    stamp.color_count = 1;
    EXPECT_MATERIALS(ROW_OF(OPAQUE(water.color), OPAQUE(ice.color), OPAQUE(0), 0), SILT_WATER, SILT_WOOD,
                     SILT_DIRT, SILT_AIR);
}

Test(stamp, air_leaves_terrain_unless_told_to_erase)
{
    static const uint32_t NOTHING[128 * 128];
    const silt_image *air = image_of(128, 128, NOTHING);
    paint(world, SILT_STEEL, 0, 0, 200, 200);
    stamp.x = 2;
    EXPECT_MATERIALS(air, SILT_STEEL, SILT_STEEL, SILT_STEEL, SILT_STEEL);
    stamp.erase = 1;
    EXPECT_MATERIALS(air, SILT_STEEL, SILT_STEEL, SILT_AIR, SILT_AIR);
    cr_expect_eq(pixel_at(world, 100, 100).material, SILT_AIR);
    cr_expect_eq(pixel_at(world, 130, 100).material, SILT_STEEL);
}

Test(stamp, image_is_clipped_to_the_world)
{
    stamp.x = -2;
    EXPECT_MATERIALS(ROW_OF(OPAQUE(1), 0, 0, OPAQUE(1)), SILT_AIR, SILT_DIRT, SILT_AIR, SILT_AIR);
}

Test(stamp, air_takes_no_memory)
{
    static const uint32_t NOTHING[512 * 512];
    const uint64_t before = stats_of(world).memory_bytes;
    OK(silt_terrain_stamp(world, image_of(512, 512, NOTHING), &stamp, NULL));
    cr_expect_eq(stats_of(world).memory_bytes, before);
}

Test(stamp, bad_stamp_changes_nothing)
{
    const silt_image *image = ROW_OF(OPAQUE(1), OPAQUE(1), OPAQUE(1), 0);
    const silt_stamp_rule unknown = {0, 200}, stone = {0, SILT_STONE};
    silt_stamp bad[] = {stamp, stamp, stamp, stamp, stamp, stamp, stamp};
    bad[0].material = 200;
    bad[1].alpha_threshold = 256;
    bad[2].x = INT32_MAX;
    bad[3].mask = image_of(1, 1, (uint32_t[]){0});
    bad[4].color_count = bad[5].color_count = bad[6].index_count = 1;
    bad[5].colors = &unknown;
    bad[6].indices = &stone;
    const uint64_t hash = silt_world_hash(world);
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        cr_expect_eq(silt_terrain_stamp(world, image, &bad[i], NULL), SILT_ERROR_ARGUMENT, "case %zu", i);
    cr_expect_eq(silt_terrain_stamp(world, image, NULL, NULL), SILT_ERROR_ARGUMENT);
    cr_expect_eq(silt_world_hash(world), hash);
}
