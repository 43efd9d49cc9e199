// Finds the particles in a rectangle by testing each one, since they have no index between steps.
#include "particles/area.h"

uint32_t sl_particles_count_in_box(const particles *particles, box pixels, silt_tally *carried)
{
    uint32_t found = 0;
    if (carried)
        *carried = (silt_tally){0};
    for (uint32_t i = 0; i < particles->motions.count; i++) {
        if (!particle_is_in_box(particles, i, pixels))
            continue;
        found++;
        if (carried)
            carried->pixels[particles->payloads.at[i].material] += particles->payloads.at[i].pixels;
    }
    return found;
}

void sl_particles_remove_in_box(particles *particles, box pixels)
{
    for (uint32_t i = 0; i < particles->motions.count; i++)
        if (particle_is_in_box(particles, i, pixels))
            particles_take_pixels(particles, i, particles->payloads.at[i].pixels);
}
