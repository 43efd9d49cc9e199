#include "twins.h"

#include <stdlib.h>
#include <string.h>

saved save(silt_world *world)
{
    saved file = {0};
    cr_assert_eq(silt_snapshot_save(world, NULL, 0, &file.size), SILT_ERROR_BUFFER);
    file.bytes = malloc(file.size);
    OK(silt_snapshot_save(world, file.bytes, file.size, &file.size));
    return file;
}

saved export_region(silt_world *world, silt_rect region)
{
    saved file = {0};
    cr_assert_eq(silt_region_export(world, region, NULL, 0, &file.size), SILT_ERROR_BUFFER);
    file.bytes = malloc(file.size);
    OK(silt_region_export(world, region, file.bytes, file.size, &file.size));
    return file;
}

silt_host host_with(uint32_t threads, uint64_t budget)
{
    silt_host host;
    silt_host_init(&host, sizeof host);
    host.threads = threads;
    host.memory_budget = budget;
    return host;
}

silt_world *copy_of(silt_world *world, silt_host host)
{
    const saved file = save(world);
    silt_world *copy = NULL;
    OK(silt_snapshot_load(file.bytes, file.size, &host, &copy));
    free(file.bytes);
    return copy;
}

silt_world *showcase_at(silt_host host, int steps)
{
    silt_world *world = NULL;
    OK(showcase_create(&host, &world));
    play(world, steps);
    return world;
}

void play(silt_world *world, int steps)
{
    OK(showcase_play(world, steps));
}

silt_checkpoint take(silt_world *world)
{
    silt_checkpoint checkpoint = 0;
    OK(silt_checkpoint_take(world, &checkpoint));
    return checkpoint;
}

silt_memory memory_of(const silt_world *world)
{
    silt_memory memory;
    OK(silt_world_get_memory(world, &memory, sizeof memory));
    return memory;
}

uint64_t part_of(silt_world *world, uint32_t part)
{
    uint64_t hash = 0;
    OK(silt_world_hash_part(world, part, &hash));
    return hash;
}

silt_body_state *list_bodies_of(const silt_world *world, uint32_t *count)
{
    (void)silt_bodies_get_all(world, NULL, sizeof(silt_body_state), 0, count);
    silt_body_state *states = calloc(*count + 1, sizeof *states);
    OK(silt_bodies_get_all(world, states, sizeof *states, *count, count));
    return states;
}

silt_joint_state *list_joints_of(const silt_world *world, uint32_t *count)
{
    (void)silt_joints_get_all(world, NULL, sizeof(silt_joint_state), 0, count);
    silt_joint_state *states = calloc(*count + 1, sizeof *states);
    OK(silt_joints_get_all(world, states, sizeof *states, *count, count));
    return states;
}

void assert_same(silt_world *a, silt_world *b)
{
    for (uint32_t part = 0; part < SILT_PART_COUNT; part++)
        cr_assert_eq(part_of(a, part), part_of(b, part), "the %s differ at step %d", silt_part_name(part),
                     (int)stats_of(a).step);
}

static silt_pixel *read_pixels(const silt_world *world, silt_rect rect)
{
    silt_pixel *pixels = calloc((size_t)rect.width * (size_t)rect.height, sizeof *pixels);
    OK(silt_terrain_read(world, rect, pixels, (size_t)rect.width * sizeof *pixels));
    return pixels;
}

void assert_same_pixels(const silt_world *a, silt_rect in_a, const silt_world *b, silt_rect in_b)
{
    silt_pixel *of_a = read_pixels(a, in_a), *of_b = read_pixels(b, in_b);
    cr_assert(memcmp(of_a, of_b, (size_t)in_a.width * (size_t)in_a.height * sizeof *of_a) == 0,
              "the pixels differ");
    free(of_a);
    free(of_b);
}

void write_rock(silt_world *world, silt_rect rect, uint32_t shades)
{
    const size_t area = (size_t)rect.width * (size_t)rect.height;
    silt_pixel *pixels = calloc(area, sizeof *pixels);
    uint64_t seed = (uint64_t)rect.x << 32 | (uint32_t)rect.y;
    for (size_t i = 0; i < area; i++) {
        const uint32_t shade = (uint32_t)uniform(&seed, 0, shades) * 37;
        pixels[i] = (silt_pixel){(uint8_t)shade, (uint8_t)(shade >> 8), (uint8_t)(shade >> 16),
                                 SILT_PIXEL_SOLID | SILT_PIXEL_DESTRUCTIBLE, SILT_STONE};
    }
    OK(silt_terrain_write(world, rect, pixels, (size_t)rect.width * sizeof *pixels));
    free(pixels);
}

silt_world *small_world(void)
{
    silt_world *world = new_world(100, 70);
    paint(world, SILT_SAND, 50, 10, 30, 8);
    add(world, ball(20, 20, 5));
    run(world, 3);
    return world;
}
