// A first program: dig a pit, drop a ball, sand and water into it, and print what has come to rest.
#include "example.h"

static const char HELP[] = "usage: first\n\nFills a pit, and prints it.\n\nExample:\n  first\n";

static void pour(silt_world *world, uint32_t material, silt_rect rect)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, material);
    must(silt_terrain_paint_rect(world, rect, &brush));
}

int main(int argc, char **argv)
{
    handle_standard_options(argc, argv, HELP);
    silt_world_config config;
    silt_world_config_init(&config, sizeof config);
    config.width = 144, config.height = 88;
    silt_world *world;
    must(silt_world_create(&config, NULL, &world));
    pour(world, SILT_DIRT, (silt_rect){0, 44, 144, 44});
    must(silt_terrain_dig(world, (silt_point){72, 36}, 44));
    pour(world, SILT_SAND, (silt_rect){34, 0, 16, 24});
    pour(world, SILT_WATER, (silt_rect){56, 30, 44, 24});

    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    def.position = (silt_point){84, 12}, def.radius = 10, def.density = 0.4F;
    silt_body ball, found;
    must(silt_body_create(world, &def, &ball));
    for (int step = 0; step < 1800 && !silt_world_at_rest(world); step++)
        must(silt_world_step(world));

    for (int y = 2; y < config.height; y += 4, putchar('\n')) {
        for (int x = 1; x < config.width; x += 2) {
            uint32_t material;
            must(silt_query_material(world, (silt_point){x, y}, &material));
            must(silt_query_nearest(world, (silt_point){x, y}, def.radius, SILT_ALL_CATEGORIES, 0, &found));
            putchar(found                    ? 'O'
                    : material == SILT_WATER ? '~'
                    : material == SILT_SAND  ? ':'
                    : material               ? '#'
                                             : ' ');
        }
    }
    float depth;
    must(silt_query_depth(world, ball, &depth));
    printf("The ball floats %.0f px deep.\n", (double)depth);
    silt_world_destroy(world);
    return depth > 0 && depth < 2 * def.radius ? EXIT_SUCCESS : EXIT_FAILURE;
}
