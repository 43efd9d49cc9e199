// Liquid seldom crosses a border, since walls.c closes the frozen cells. Spray and debris freeze as they
// cross.
#include "particles/freezing.h"

#include "particles/area.h"
#include "terrain/active.h"

bool sl_init_frozen_particles(particles *particles, struct particles *frozen)
{
    particles->frozen = frozen;
    frozen->terrain = particles->terrain;
    frozen->size = particles->size;
    frozen->area_index = sl_alloc_zeroed(frozen->terrain->heap, sizeof *frozen->area_index);
    return frozen->area_index;
}

static bool is_active(const particles *particles, uint32_t index)
{
    return regions_touch(&particles->terrain->active_regions,
                         cell_box(tile_of(particle_pixel(&particles->motions.at[index]))));
}

bool sl_freeze_particles(particles *particles)
{
    for (uint32_t i = 0; terrain_has_active_regions(particles->terrain) && i < particles->payloads.count;
         i++) {
        const particle_payload payload = particles->payloads.at[i];
        if (payload.pixels == 0 || is_active(particles, i))
            continue;
        // With as many frozen particles as a snapshot can hold, the rest go on moving.
        if (particles->frozen->living == SILT_MAX_PARTICLES)
            return true;
        if (!sl_particles_reserve(particles->frozen, 1))
            return false;
        particles_add(particles->frozen, particles->motions.at[i], payload);
        particles_take_pixels(particles, i, payload.pixels);
    }
    return true;
}

bool sl_thaw_particles(particles *particles)
{
    struct particles *frozen = particles->frozen;
    uint32_t count = 0;
    for (uint32_t i = 0; i < frozen->payloads.count; i++)
        count += frozen->payloads.at[i].pixels > 0 && is_active(frozen, i);
    if (count == 0)
        return true;
    if (!sl_particles_reserve(particles, count))
        return false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < frozen->payloads.count; i++) {
        if (frozen->payloads.at[i].pixels == 0)
            continue;
        if (is_active(frozen, i) && particles->living < SILT_MAX_PARTICLES) {
            particles_add(particles, frozen->motions.at[i], frozen->payloads.at[i]);
        } else {
            frozen->motions.at[kept] = frozen->motions.at[i];
            frozen->payloads.at[kept++] = frozen->payloads.at[i];
        }
    }
    frozen->living = frozen->motions.count = frozen->payloads.count = kept;
    area_index_clear(frozen->area_index);
    return true;
}

bool sl_show_frozen_particles(particles *particles, box pixels, uint32_t *count)
{
    const struct particles *frozen = particles->frozen;
    const uint32_t found = sl_particles_count_in_box(frozen, pixels, NULL);
    *count = 0;
    if (found > 0 && !sl_particles_reserve(particles, found))
        return false;
    for (particle_search search = search_particles(frozen, pixels); next_particle(&search); ++*count)
        particles_add(particles, frozen->motions.at[search.index], frozen->payloads.at[search.index]);
    return true;
}

void sl_hide_frozen_particles(particles *particles, uint32_t count)
{
    if (count == 0)
        return;
    particles->motions.count -= count;
    particles->payloads.count -= count;
    particles->living -= count;
    area_index_clear(particles->area_index);
}
