// Growing the particles' arrays.
#include "particles/store.h"

#include "base/lanes.h"

bool sl_particles_reserve(particles *particles, uint32_t extra)
{
    // Kernels may read a whole vector past the last particle.
    const size_t count = (size_t)particles->motions.count + extra + LANES;
    heap *heap = particles->terrain->heap;
    return ARRAY_RESERVE(heap, particles->motions, count) &&
           ARRAY_RESERVE(heap, particles->payloads, count) &&
           sl_area_index_reserve(particles->area_index, heap, count);
}
