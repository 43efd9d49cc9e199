// Stands for a user's program. It reaches each library that Silt links: threads, zlib and zstd.
#include <silt/silt.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    SIDE = 128, // px
    STEPS = 120
};

static void check(silt_status status)
{
    if (status == SILT_OK)
        return;
    fprintf(stderr, "%s\n", silt_error_message());
    exit(EXIT_FAILURE);
}

static silt_world *world_with_a_grain(void)
{
    silt_world_config config;
    silt_world_config_init(&config, sizeof config);
    config.width = config.height = SIDE;
    silt_world *world = NULL;
    check(silt_world_create(&config, NULL, &world));
    silt_brush sand;
    silt_brush_init(&sand, sizeof sand, SILT_SAND);
    check(silt_terrain_paint_rect(world, (silt_rect){SIDE / 2, 0, 1, 1}, &sand));
    return world;
}

static silt_world *copy_of(silt_world *world)
{
    static uint8_t snapshot[1 << 16];
    size_t size = 0;
    check(silt_snapshot_save(world, snapshot, sizeof snapshot, &size));
    silt_world *copy = NULL;
    check(silt_snapshot_load(snapshot, size, NULL, &copy));
    return copy;
}

int main(void)
{
    silt_world *first = world_with_a_grain(), *world = copy_of(first);
    silt_world_destroy(first);
    for (int step = 0; step < STEPS; step++)
        check(silt_world_step(world));
    silt_pixel landed;
    check(silt_terrain_read(world, (silt_rect){SIDE / 2, SIDE - 1, 1, 1}, &landed, sizeof landed));
    silt_world_destroy(world);

    silt_image *image = NULL;
    if (landed.material != SILT_SAND || silt_image_decode("no image", 8, NULL, &image) != SILT_ERROR_FORMAT)
        return EXIT_FAILURE;
    puts(silt_version_string());
    return EXIT_SUCCESS;
}
