// The particles between steps.
#include "base/digest.h"
#include "base/error.h"
#include "particles/fluid.h"

silt_status sl_particles_init(particles *particles, const terrain *terrain, int32_t size)
{
    particles->terrain = terrain;
    particles->size = size;
    particles->fluid = sl_alloc_zeroed(terrain->heap, sizeof *particles->fluid);
    return particles->fluid ? SILT_OK : FAIL_MEMORY();
}

void sl_particles_free(particles *particles)
{
    if (!particles->terrain)
        return;
    heap *heap = particles->terrain->heap;
    if (particles->fluid)
        sl_fluid_release(particles->fluid, heap);
    sl_free(heap, particles->fluid, sizeof *particles->fluid);
    ARRAY_FREE(heap, particles->motions);
    ARRAY_FREE(heap, particles->payloads);
    ARRAY_FREE(heap, particles->pressure_cache);
}

bool sl_particles_reserve(particles *particles, uint32_t extra)
{
    // Kernels read a whole vector past the last particle.
    const size_t count = (size_t)particles->motions.count + extra + LANES;
    heap *heap = particles->terrain->heap;
    return ARRAY_RESERVE(heap, particles->motions, count) && ARRAY_RESERVE(heap, particles->payloads, count);
}

const cached_pressure *sl_find_cached_pressure(const particles *particles, uint64_t key)
{
    const cached_pressure *found = particles->pressure_cache.at;
    if (particles->pressure_cache.count == 0)
        return NULL;
    for (uint32_t count = particles->pressure_cache.count; count > 1; count -= count / 2)
        found += found[count / 2].key <= key ? count / 2 : 0;
    return found->key == key ? found : NULL;
}

uint64_t sl_particles_wet_bits(const particles *particles, int32_t x, int32_t y)
{
    const int32_t width = 2 * particles->size, shift = lowest_bit((uint64_t)width), block_shift = shift + 3;
    uint64_t bits = 0;
    for (int32_t block = x >> block_shift; block <= (x + TILE - 1) >> block_shift; block++) {
        const cached_pressure *cached =
            sl_find_cached_pressure(particles, block_key((cell){block, y >> block_shift}));
        EACH_BIT (column, cached ? cached->wet >> (y >> shift & 7) * BLOCK & 0xff : 0) {
            const int32_t left = (block * BLOCK + column) * width - x;
            bits |= bit_span(left, left + width);
        }
    }
    return bits;
}

int32_t sl_particles_dry_square(const void *context, cell at)
{
    const particles *particles = context;
    const int32_t width = 2 * particles->size;
    const cell own = {at.x / width, at.y / width};
    const cached_pressure *cached =
        sl_find_cached_pressure(particles, block_key((cell){own.x / BLOCK, own.y / BLOCK}));
    if (!cached || !cached->wet)
        return BLOCK * width;
    return cached->wet >> (own.y % BLOCK * BLOCK + own.x % BLOCK) & 1 ? 0 : width;
}

void sl_particles_mark_wet(const particles *particles, cell tile, uint64_t rows[TILE])
{
    const int32_t width = 2 * particles->size;
    for (int32_t top = 0; top < TILE && particles->pressure_cache.count > 0; top += width) {
        const uint64_t bits = sl_particles_wet_bits(particles, tile.x * TILE, tile.y * TILE + top);
        for (int32_t y = top; y < top + width; y++)
            rows[y] |= bits;
    }
}

uint64_t sl_particles_hash(const particles *particles)
{
    uint64_t hash =
        sl_digest(0, particles->pressure_cache.at, particles->pressure_cache.count * sizeof(cached_pressure));
    struct {
        particle_motion motions[256];
        particle_payload payloads[256];
    } living;
    uint32_t count = 0;
    for (uint32_t i = 0; i <= particles->motions.count; i++) {
        if (count == COUNT_OF(living.payloads) || (i == particles->motions.count && count > 0)) {
            hash = sl_digest(hash, living.motions, count * sizeof *living.motions);
            hash = sl_digest(hash, living.payloads, count * sizeof *living.payloads);
            count = 0;
        }
        if (i < particles->motions.count && particles->payloads.at[i].pixels > 0) {
            living.motions[count] = particles->motions.at[i];
            living.payloads[count] = particles->payloads.at[i];
            living.payloads[count++].cell = 0;
        }
    }
    return hash;
}
