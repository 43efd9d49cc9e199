// Looking up cells in the pressure cache.
#include "particles/pressure_cache.h"

const cached_pressure *sl_find_cached_pressure(const particles *particles, uint64_t key)
{
    const cached_pressure *found = particles->pressure_cache.at;
    if (particles->pressure_cache.count == 0)
        return NULL;
    // This binary search has no branch that could be mispredicted.
    for (uint32_t count = particles->pressure_cache.count; count > 1; count -= count / 2)
        found += found[count / 2].key <= key ? count / 2 : 0;
    return found->key == key ? found : NULL;
}

uint64_t sl_particles_wet_bits(const particles *particles, int32_t x, int32_t y)
{
    const int32_t width = 2 * particles->size, shift = lowest_bit((uint64_t)width),
                  block_shift = shift + BLOCK_SHIFT;
    uint64_t bits = 0;
    for (int32_t block = x >> block_shift; block <= (x + TILE - 1) >> block_shift; block++) {
        const cached_pressure *cached =
            sl_find_cached_pressure(particles, block_key((cell){block, y >> block_shift}));
        const int32_t row = y >> shift & (BLOCK - 1);
        const uint64_t wet_cells = cached ? cached->wet >> row * BLOCK & bit_span(0, BLOCK) : 0;
        EACH_BIT (column, wet_cells) {
            const int32_t left = (block * BLOCK + column) * width - x;
            bits |= bit_span(left, left + width);
        }
    }
    return bits;
}

uint32_t sl_particles_liquid_at(const particles *particles, cell pixel)
{
    const int32_t shift = lowest_bit((uint64_t)particles->size) + 1;
    const cell own = {pixel.x >> shift, pixel.y >> shift};
    const cached_pressure *cached =
        sl_find_cached_pressure(particles, block_key((cell){own.x >> BLOCK_SHIFT, own.y >> BLOCK_SHIFT}));
    const int32_t index = (own.y & (BLOCK - 1)) * BLOCK + (own.x & (BLOCK - 1));
    return cached && cached->wet >> index & 1 ? cached->materials[index] : SILT_AIR;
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
