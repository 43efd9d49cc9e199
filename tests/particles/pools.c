#include "pools.h"

#include <stdlib.h>

silt_world *new_tank(int32_t width, int32_t height, uint32_t particle_size)
{
    silt_world_config config = config_for(width, height);
    config.particle_size = particle_size;
    config.settle = config.splash = 0;
    return world_from(&config, 1);
}

void pour(silt_world *world, uint32_t material, int32_t x, int32_t y, int32_t width, int32_t height)
{
    OK(silt_particles_fill(world, (silt_rect){x, y, width, height}, material, (silt_vec){0, 0}, NULL));
}

void emit(silt_world *world, uint32_t material, silt_point at, silt_vec velocity)
{
    const silt_particle particle = {at, velocity, SILT_MATERIAL_COLOR, (uint16_t)material, 4};
    OK(silt_particles_emit(world, &particle, sizeof particle, 1, NULL));
}

silt_particle *read_particles(const silt_world *world, silt_rect rect, uint32_t *count)
{
    OK(silt_particles_count(world, rect, count, NULL));
    silt_particle *particles = calloc(*count + 1, sizeof *particles);
    OK(silt_particles_read(world, rect, particles, sizeof *particles, *count, count));
    return particles;
}

crowd crowd_in(const silt_world *world, uint32_t material, silt_rect rect)
{
    uint32_t count;
    silt_particle *particles = read_particles(world, rect, &count);
    crowd crowd = {0};
    for (const silt_particle *one = particles; one < &particles[count]; one++) {
        if (one->material != material)
            continue;
        const double speed = hypotf(one->velocity.x, one->velocity.y), share = 1.0 / ++crowd.count;
        crowd.pixels += one->pixels;
        crowd.x += (one->position.x - crowd.x) * share;
        crowd.y += (one->position.y - crowd.y) * share;
        crowd.mean_speed += (speed - crowd.mean_speed) * share;
        crowd.right = fmax(crowd.right, one->position.x);
        crowd.fastest = fmax(crowd.fastest, speed);
    }
    free(particles);
    cr_assert(isfinite(crowd.mean_speed));
    return crowd;
}

crowd crowd_of(const silt_world *world, uint32_t material)
{
    return crowd_in(world, material, whole(world));
}

int amount_of(const silt_world *world, uint32_t material)
{
    return count_of(world, material) + crowd_of(world, material).pixels;
}

int run_until_settled(silt_world *world, int most)
{
    int steps = 0;
    silt_stats stats;
    do {
        cr_assert_lt(steps++, most, "not at rest after %d steps", most);
        run(world, 1);
        stats = stats_of(world);
    } while (stats.particles + stats.awake_tiles + stats.awake_bodies > 0);
    return steps;
}

silt_tally explode(silt_world *world, double x, double y, float radius, float debris)
{
    silt_blast blast;
    silt_blast_init(&blast, sizeof blast, (silt_point){x, y}, radius);
    blast.debris = debris;
    silt_tally removed;
    OK(silt_explode(world, &blast, &removed, NULL, 0, 0, NULL));
    return removed;
}
