// Counts and removes the particles that a search finds.
#include "particles/area.h"

uint32_t sl_particles_count_in_box(const particles *particles, box pixels, silt_tally *carried)
{
    uint32_t found = 0;
    if (carried)
        *carried = (silt_tally){0};
    for (particle_search search = search_particles(particles, pixels); next_particle(&search); found++) {
        const particle_payload payload = particles->payloads.at[search.index];
        if (carried)
            carried->pixels[payload.material] += payload.pixels;
    }
    return found;
}

void sl_particles_remove_in_box(particles *particles, box pixels)
{
    for (particle_search search = search_particles(particles, pixels); next_particle(&search);)
        particles_take_pixels(particles, search.index, particles->payloads.at[search.index].pixels);
}

void sl_particles_push(particles *particles, position center, float radius, vec uniform, float outward)
{
    const box bounds = box_around(center, radius);
    for (uint32_t i = 0; i < particles->motions.count; i++) {
        particle_motion *motion = &particles->motions.at[i];
        if (particles->payloads.at[i].pixels == 0 || !box_holds(bounds, particle_pixel(motion)))
            continue;
        const vec offset = position_sub(particle_position(motion), center);
        const float distance = vec_length(offset);
        if (distance >= radius)
            continue;
        const vec gain =
            vec_add_scaled(uniform, vec_unit_or(offset, (vec){0, -1}), outward * (1 - distance / radius));
        motion->velocity = vec_clamp(vec_add(motion->velocity, gain), MAX_PARTICLE_SPEED);
        particles->payloads.at[i].rest_steps = 0;
    }
}
