// Counts and removes the particles that a search finds.
#include "particles/area.h"

uint32_t sl_particles_count_in_box(const particles *particles, box pixels, silt_tally *carried)
{
    uint32_t found = 0;
    if (carried)
        *carried = (silt_tally){0};
    for (; particles; particles = particles->frozen) {
        for (particle_search search = search_particles(particles, pixels); next_particle(&search); found++) {
            const particle_payload payload = particles->payloads.at[search.index];
            if (carried)
                carried->pixels[payload.material] += payload.pixels;
        }
    }
    return found;
}

void sl_particles_remove_in_box(particles *particles, box pixels)
{
    for (; particles; particles = particles->frozen)
        for (particle_search search = search_particles(particles, pixels); next_particle(&search);)
            particles_take_pixels(particles, search.index, particles->payloads.at[search.index].pixels);
}

static void push_group(particles *particles, position center, float radius, vec uniform, float outward)
{
    for (particle_search search = search_particles(particles, box_around(center, radius));
         next_particle(&search);) {
        particle_motion *motion = &particles->motions.at[search.index];
        const vec offset = position_sub(particle_position(motion), center);
        const float distance = vec_length(offset);
        if (distance >= radius)
            continue;
        const vec gain =
            vec_add_scaled(uniform, vec_unit_or(offset, (vec){0, -1}), outward * (1 - distance / radius));
        motion->velocity = vec_clamp(vec_add(motion->velocity, gain), MAX_PARTICLE_SPEED);
        particles->payloads.at[search.index].rest_steps = 0;
    }
}

void sl_particles_push(particles *particles, position center, float radius, vec uniform, float outward)
{
    for (; particles; particles = particles->frozen)
        push_group(particles, center, radius, uniform, outward);
}
