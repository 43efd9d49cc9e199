// Building worlds to wreck, and counting what is left of them.
#include "wreckage.h"

enum {
    MAX_SHAPES = 4096
};

silt_world_config collapsing_config(int32_t width, int32_t height)
{
    silt_world_config config = config_for(width, height);
    config.collapse = 1;
    return config;
}

silt_world *floored_world(const silt_world_config *config, uint32_t threads)
{
    silt_world *world = world_from(config, threads);
    paint(world, SILT_STEEL, 0, config->height - 10, config->width, 10);
    return world;
}

silt_body add_slab(silt_world *world, silt_body_def def, int32_t width, int32_t height, uint32_t material)
{
    silt_shape_def shape;
    silt_shape_def_init(&shape, sizeof shape);
    shape.width = width;
    shape.height = height;
    shape.material = material;
    silt_body body;
    OK(silt_shape_create(world, &def, &shape, &body));
    return body;
}

silt_shape_state shape_state_of(const silt_world *world, silt_body body)
{
    silt_shape_state state;
    OK(silt_shape_get(world, body, &state, sizeof state));
    return state;
}

int count_in_shapes(const silt_world *world, uint32_t material)
{
    static silt_shape_state shapes[MAX_SHAPES];
    uint32_t count;
    OK(silt_shapes_get_all(world, shapes, sizeof *shapes, MAX_SHAPES, &count));
    int pixels = 0;
    for (uint32_t i = 0; i < count; i++) {
        const silt_rect bounds = shapes[i].bounds;
        for (int32_t y = bounds.y; y < bounds.y + bounds.height; y++) {
            silt_pixel row[SILT_MAX_SHAPE_SIZE];
            OK(silt_shape_read(world, shapes[i].id, (silt_rect){bounds.x, y, bounds.width, 1}, row,
                               sizeof row));
            for (int32_t x = 0; x < bounds.width; x++)
                pixels += row[x].material == material;
        }
    }
    return pixels;
}

int count_in_particles(const silt_world *world, uint32_t material)
{
    silt_tally carried;
    uint32_t count;
    OK(silt_particles_count(world, whole(world), &count, &carried));
    return (int)carried.pixels[material];
}

int count_everywhere(const silt_world *world, uint32_t material)
{
    return count_of(world, material) + count_in_shapes(world, material) + count_in_particles(world, material);
}

int run_counting(silt_world *world, int steps, uint32_t kind, silt_event *last)
{
    int count = 0;
    for (int step = 0; step < steps; step++) {
        run(world, 1);
        for (uint32_t i = 0; i < silt_event_count(world); i++) {
            silt_event event;
            OK(silt_event_get(world, i, &event, sizeof event));
            count += event.kind == kind;
            if (last && event.kind == kind)
                *last = event;
        }
    }
    return count;
}

void dig_at(silt_world *world, double x, double y, float radius)
{
    OK(silt_terrain_dig(world, (silt_point){x, y}, radius));
}
