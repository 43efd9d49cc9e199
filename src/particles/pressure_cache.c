// Looking up cells in the pressure cache.
#include "particles/pressure_cache.h"

#include <string.h>

// Returns the last block whose key is no greater than `key`, or else the first. There must be one.
static const cached_pressure *last_up_to(const particles *particles, uint64_t key)
{
    const cached_pressure *found = particles->pressure_cache.at;
    // This binary search has no branch that could be mispredicted.
    for (uint32_t count = particles->pressure_cache.count; count > 1; count -= count / 2)
        found += only_if(found[count / 2].key <= key, count / 2);
    return found;
}

const cached_pressure *sl_find_cached_pressure(const particles *particles, uint64_t key)
{
    const cached_pressure *found = particles->pressure_cache.count > 0 ? last_up_to(particles, key) : NULL;
    return found && found->key == key ? found : NULL;
}

const cached_pressure *sl_next_cached_pressure(const particles *particles, uint64_t key, uint32_t *next)
{
    const cached_pressure *blocks = particles->pressure_cache.at;
    const uint32_t count = particles->pressure_cache.count;
    if (*next == 0 && count > 0)
        *next = (uint32_t)(last_up_to(particles, key) - blocks);
    while (*next < count && blocks[*next].key < key)
        ++*next;
    return *next < count && blocks[*next].key == key ? &blocks[*next] : NULL;
}

// Returns the pixels of one row of a block's wet cells, in a word that begins `left` px before the block.
static uint64_t wet_pixels(uint64_t wet, int32_t row, int32_t width, int32_t left)
{
    uint64_t bits = 0;
    for (uint64_t cells = wet >> row * BLOCK & bit_span(0, BLOCK); cells;) {
        const uint64_t run = lowest_bit_run(cells);
        bits |= bit_span(left + lowest_bit(run) * width, left + (highest_bit(run) + 1) * width);
        cells &= ~run;
    }
    return bits;
}

// The cached blocks of one row of blocks that reach into a word of pixels. They are next to each other.
typedef struct block_row {
    const cached_pressure *first;
    uint32_t count;
} block_row;

static block_row blocks_across(const particles *particles, int32_t x, int32_t y)
{
    const int32_t shift = lowest_bit((uint64_t)particles->size) + 1 + BLOCK_SHIFT;
    if (particles->pressure_cache.count == 0 || y < 0 || x + TILE <= 0)
        return (block_row){NULL, 0};
    const uint64_t first_key = block_key((cell){max_i(x, 0) >> shift, y >> shift}),
                   last_key = block_key((cell){(x + TILE - 1) >> shift, y >> shift});
    block_row row = {last_up_to(particles, first_key), 0};
    row.first += row.first->key < first_key;
    while (row.first + row.count < ARRAY_END(particles->pressure_cache) &&
           row.first[row.count].key <= last_key)
        row.count++;
    return row;
}

static uint64_t wet_across(const particles *particles, block_row blocks, int32_t x, int32_t y)
{
    const int32_t width = 2 * particles->size, row = y >> lowest_bit((uint64_t)width) & (BLOCK - 1);
    uint64_t bits = 0;
    for (uint32_t i = 0; i < blocks.count; i++)
        bits |=
            wet_pixels(blocks.first[i].wet, row, width, key_block(blocks.first[i].key).x * BLOCK * width - x);
    return bits;
}

uint64_t sl_particles_wet_bits(const particles *particles, int32_t x, int32_t y)
{
    return wet_across(particles, blocks_across(particles, x, y), x, y);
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

void sl_particles_read_wet(const particles *particles, cell first, int32_t count, uint64_t *rows)
{
    const int32_t width = 2 * particles->size, end = first.y + count;
    memset(rows, 0, (size_t)count * sizeof *rows);
    for (int32_t top = first.y, bottom; top < end; top = bottom) {
        bottom = min_i((top | (BLOCK * width - 1)) + 1, end);
        const block_row blocks = blocks_across(particles, first.x, top);
        for (int32_t y = top; y < bottom && blocks.count > 0;) {
            const uint64_t bits = wet_across(particles, blocks, first.x, y);
            for (const int32_t next = min_i((y | (width - 1)) + 1, bottom); y < next; y++)
                rows[y - first.y] = bits;
        }
    }
}
