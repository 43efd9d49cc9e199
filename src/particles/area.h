// Finding, counting and removing the particles in a rectangle, at a cost that follows those near it.
#pragma once

#include "particles/particles.h"

#include <silt/particle.h>

// True if a particle exists and its centre lies in a box of pixels.
static inline bool particle_is_in_box(const particles *particles, uint32_t index, box pixels)
{
    return particles->payloads.at[index].pixels > 0 &&
           box_holds(pixels, particle_pixel(&particles->motions.at[index]));
}

// A search that gives the particles in a box in the order of their indices:
//
//     for (particle_search search = search_particles(particles, pixels); next_particle(&search);)
//         use(search.index);
typedef struct particle_search {
    const particles *particles;
    box pixels;
    uint32_t indexed;
    span candidates;
    uint32_t index; // the particle that was found
} particle_search;

static inline particle_search search_particles(const particles *particles, box pixels)
{
    return (particle_search){.particles = particles,
                             .pixels = pixels,
                             .indexed = sl_area_index_extend(particles->area_index, particles->motions.at,
                                                             particles->motions.count)};
}

static inline bool next_particle(particle_search *search)
{
    span *candidates = &search->candidates;
    do {
        if (candidates->first == candidates->end)
            *candidates = sl_area_index_next(search->particles->area_index, search->particles->motions.count,
                                             search->indexed, search->pixels, candidates->end);
        if (candidates->first == candidates->end)
            return false;
        search->index = candidates->first++;
    } while (!particle_is_in_box(search->particles, search->index, search->pixels));
    return true;
}

// The next three functions include the frozen particles.

// Returns the number of particles in a box. Unless `carried` is null, it is set to the pixels that they
// carry.
uint32_t sl_particles_count_in_box(const particles *particles, box pixels, silt_tally *carried);

void sl_particles_remove_in_box(particles *particles, box pixels);

// Adds to the velocity of the particles within `radius` px of a point: `uniform` to all of them, and
// `outward` fading to nothing at that distance.
void sl_particles_push(particles *particles, position center, float radius, vec uniform, float outward);
