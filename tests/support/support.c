#include "support.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

void assert_near(double value, double expected, double tolerance, const char *what)
{
    cr_assert(fabs(value - expected) <= tolerance, "%s is %g, not %g +- %g", what, value, expected,
              tolerance);
}

double uniform(uint64_t *state, double least, double most)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return least + (most - least) * (double)(*state >> 11) * 0x1p-53;
}

silt_world_config config_for(int32_t width, int32_t height)
{
    silt_world_config config;
    silt_world_config_init(&config, sizeof config);
    config.width = width;
    config.height = height;
    return config;
}

silt_world *world_from(const silt_world_config *config, uint32_t threads)
{
    silt_host host;
    silt_host_init(&host, sizeof host);
    host.threads = threads;
    silt_world *world = NULL;
    OK(silt_world_create(config, &host, &world));
    return world;
}

silt_world *new_world(int32_t width, int32_t height)
{
    const silt_world_config config = config_for(width, height);
    return world_from(&config, 1);
}

silt_world *new_weightless_world(int32_t width, int32_t height)
{
    silt_world *world = new_world(width, height);
    OK(silt_world_set_gravity(world, (silt_vec){0, 0}));
    return world;
}

void run(silt_world *world, int steps)
{
    silt_status status = SILT_OK;
    for (int i = 0; i < steps && status == SILT_OK; i++)
        status = silt_world_step(world);
    OK(status);
}

silt_stats stats_of(const silt_world *world)
{
    silt_stats stats;
    OK(silt_world_get_stats(world, &stats, sizeof stats));
    return stats;
}

int run_until_rest(silt_world *world, int most)
{
    for (int steps = 10; steps <= most; steps += 10) {
        run(world, 10);
        const silt_stats stats = stats_of(world);
        if (stats.awake_bodies == 0 && stats.awake_tiles == 0)
            return steps;
    }
    cr_assert_fail("still awake after %d steps", most);
    return most;
}

void sprinkle(silt_world *world, uint32_t material, silt_rect rect, float fill)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, material);
    brush.fill = fill;
    OK(silt_terrain_paint_rect(world, rect, &brush));
}

void paint(silt_world *world, uint32_t material, int32_t x, int32_t y, int32_t width, int32_t height)
{
    sprinkle(world, material, (silt_rect){x, y, width, height}, 1);
}

void paint_disc(silt_world *world, uint32_t material, double x, double y, float radius)
{
    silt_brush brush;
    silt_brush_init(&brush, sizeof brush, material);
    OK(silt_terrain_paint_circle(world, (silt_point){x, y}, radius, &brush));
}

void paint_diamond(silt_world *world, int32_t x, int32_t y, int32_t reach)
{
    for (int32_t dx = -reach; dx <= reach; dx++) {
        paint(world, SILT_STEEL, x + dx, y - (reach - abs(dx)), 1, 1);
        paint(world, SILT_STEEL, x + dx, y + (reach - abs(dx)), 1, 1);
    }
}

silt_pixel pixel_at(const silt_world *world, int32_t x, int32_t y)
{
    silt_pixel pixel;
    OK(silt_terrain_read(world, (silt_rect){x, y, 1, 1}, &pixel, sizeof pixel));
    return pixel;
}

silt_rect whole(const silt_world *world)
{
    silt_world_config config;
    OK(silt_world_get_config(world, &config, sizeof config));
    return (silt_rect){0, 0, config.width, config.height};
}

census count_in(const silt_world *world, uint32_t material, silt_rect rect)
{
    census found = {.left = INT_MAX, .top = INT_MAX, .right = INT_MIN, .bottom = INT_MIN};
    silt_pixel *pixels = calloc((size_t)rect.width * (size_t)rect.height, sizeof *pixels);
    OK(silt_terrain_read(world, rect, pixels, (size_t)rect.width * sizeof *pixels));
    for (int i = 0; i < rect.width * rect.height; i++) {
        const int x = rect.x + i % rect.width, y = rect.y + i / rect.width;
        if (pixels[i].material != material)
            continue;
        found.count++;
        found.x += (x + 0.5 - found.x) / found.count;
        found.y += (y + 0.5 - found.y) / found.count;
        found.left = x < found.left ? x : found.left;
        found.right = x > found.right ? x : found.right;
        found.top = y < found.top ? y : found.top;
        found.bottom = y;
    }
    free(pixels);
    return found;
}

int count_of(const silt_world *world, uint32_t material)
{
    return count_in(world, material, whole(world)).count;
}

uint32_t define(silt_world *world, const char *name, uint32_t kind, float density)
{
    silt_material material;
    silt_material_init(&material, sizeof material, kind);
    (void)snprintf(material.name, sizeof material.name, "%s", name);
    material.density = density;
    uint32_t id = 0;
    OK(silt_material_define(world, &material, &id));
    return id;
}

silt_body_def ball(double x, double y, float radius)
{
    silt_body_def def;
    silt_body_def_init(&def, sizeof def);
    def.position = (silt_point){x, y};
    def.radius = radius;
    return def;
}

silt_body add(silt_world *world, silt_body_def def)
{
    silt_body body = 0;
    OK(silt_body_create(world, &def, &body));
    return body;
}

silt_body_state state_of(const silt_world *world, silt_body body)
{
    silt_body_state state;
    OK(silt_body_get(world, body, &state, sizeof state));
    return state;
}

double speed_of(silt_body_state state)
{
    return hypot((double)state.velocity.x, (double)state.velocity.y);
}
