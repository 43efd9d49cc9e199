// Bins the visible particles by strip with a counting sort, so that each strip looks only at its own.
#include "render/particle_bins.h"

#include "particles/area.h"

// The strips that a particle may show in.
static span strips_of(const canvas *canvas, uint32_t index)
{
    const particles *particles = &canvas->world->particles;
    const vec at = canvas_point(canvas, particle_position(&particles->motions.at[index]));
    const float reach = blob_half_length(canvas, particles->motions.at[index].velocity),
                height = (float)canvas->view.height;
    if (at.x < -reach - GAP_FILL_COLUMNS || at.x > (float)canvas->view.width + reach || at.y < -reach ||
        at.y >= height + reach)
        return (span){0, 0};
    return (span){(uint32_t)max_f(at.y - reach, 0) / STRIP_ROWS,
                  (uint32_t)min_f(at.y + reach, height - 1) / STRIP_ROWS + 1};
}

bool sl_particle_bins_fill(particle_bins *bins, heap *heap, const canvas *canvas, uint32_t strips)
{
    const particles *particles = &canvas->world->particles;
    const box near = canvas_pixels(canvas, (int32_t)blob_half_length(canvas, (vec){MAX_PARTICLE_SPEED, 0}) +
                                               1 + GAP_FILL_COLUMNS);
    if (!ARRAY_RESERVE_ZEROED(heap, bins->ends, strips + 1))
        return false;
    uint32_t *ends = bins->ends.at;
    for (particle_search search = search_particles(particles, near); next_particle(&search);)
        for (span touched = strips_of(canvas, search.index); touched.first < touched.end; touched.first++)
            ends[touched.first + 1]++;
    for (uint32_t strip = 0; strip < strips; strip++)
        ends[strip + 1] += ends[strip];
    if (!ARRAY_RESERVE(heap, bins->indices, ends[strips]))
        return false;
    for (particle_search search = search_particles(particles, near); next_particle(&search);)
        for (span touched = strips_of(canvas, search.index); touched.first < touched.end; touched.first++)
            bins->indices.at[ends[touched.first]++] = search.index;
    return true;
}

void sl_particle_bins_free(particle_bins *bins, heap *heap)
{
    ARRAY_FREE(heap, bins->indices);
    ARRAY_FREE(heap, bins->ends);
}
