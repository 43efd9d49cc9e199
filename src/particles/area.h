// Counting and removing the particles in a rectangle.
#pragma once

#include "particles/particles.h"

#include <silt/particle.h>

// True if a particle exists and its centre lies in a box of pixels.
static inline bool particle_is_in_box(const particles *particles, uint32_t index, box pixels)
{
    return particles->payloads.at[index].pixels > 0 &&
           box_holds(pixels, particle_pixel(&particles->motions.at[index]));
}

// Returns the number of particles in a box. Unless `carried` is null, it is set to the pixels that they
// carry.
uint32_t sl_particles_count_in_box(const particles *particles, box pixels, silt_tally *carried);

void sl_particles_remove_in_box(particles *particles, box pixels);

// Adds to the velocity of the particles within `radius` px of a point: `uniform` to all of them, and
// `outward` fading to nothing at that distance.
void sl_particles_push(particles *particles, position center, float radius, vec uniform, float outward);
