// Asking, pixel by pixel, where the last step's pressure grid held particle liquid.
#pragma once

#include "particles/pressure_cache.h"

// It remembers the last block of the grid in each corner of a square of four.
typedef struct wet_reader {
    const particles *particles;
    int32_t shift; // the base 2 logarithm of a cell's width
    cell places[4];
    uint64_t wet[4];
} wet_reader;

static inline wet_reader make_wet_reader(const particles *particles)
{
    const cell nowhere = {INT32_MIN, INT32_MIN};
    return (wet_reader){.particles = particles,
                        .shift = lowest_bit((uint64_t)particles->size) + 1,
                        .places = {nowhere, nowhere, nowhere, nowhere}};
}

// The pixel must lie within the world.
static inline bool is_wet(wet_reader *reader, cell at)
{
    const cell own = {at.x >> reader->shift, at.y >> reader->shift};
    const cell block = {own.x >> BLOCK_SHIFT, own.y >> BLOCK_SHIFT};
    const int32_t i = (block.x & 1) | (block.y & 1) << 1;
    if (reader->places[i].x != block.x || reader->places[i].y != block.y) {
        const cached_pressure *cached = sl_find_cached_pressure(reader->particles, block_key(block));
        reader->places[i] = block;
        reader->wet[i] = cached ? cached->wet : 0;
    }
    return reader->wet[i] >> ((own.y & (BLOCK - 1)) * BLOCK + (own.x & (BLOCK - 1))) & 1;
}
