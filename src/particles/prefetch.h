// Asking for the grid's memory ahead of its use.
//
// A large grid does not stay in the cache between phases, and the fields that one phase reads lie too far
// apart for the processor to foresee. So the loop over one block's rows asks for a later block, a little at
// each row: many requests at once would stall it as a miss does.
#pragma once

#include "base/prefetch.h"
#include "particles/fluid.h"
#include "particles/stencil.h"

enum {
    PREFETCH_BLOCKS = 2, // a block reads the next one too, as its neighbour
    PREFETCH_BYTES = PREFETCH_BLOCKS * sizeof(block),
    PREFETCH_PARTICLES = 256
};

// Asks for part `y` of BLOCK parts of the fields from `first` to `last`, in a later block.
#define PREFETCH_FIELDS(own, first, last, y)                                                                 \
    prefetch_part(&(own)->first,                                                                             \
                  offsetof(struct block, last) + sizeof(field) - offsetof(struct block, first), y)

LANE_FUNCTION void prefetch_part(const field *first, size_t bytes, int y)
{
    prefetch_run_beyond(first, PREFETCH_BYTES + (size_t)y * (bytes / BLOCK), bytes / BLOCK);
}

// Asks for part `y` of BLOCK parts of the block of a multigrid level that is `ahead` blocks later.
LANE_FUNCTION void prefetch_level_block(const level_block *block, size_t ahead, int y)
{
    const size_t part = (sizeof *block / (BLOCK * CACHE_LINE) + 1) * CACHE_LINE;
    prefetch_run_beyond(block, ahead * sizeof *block + (size_t)y * part, part);
}

// Asks for row `y` of a field, in a later block.
LANE_FUNCTION void prefetch_row(const field *field, int y)
{
    prefetch_beyond(&field->row[y], PREFETCH_BYTES);
}

// Asks for the row of a field that faces a later block, in the block above or below that.
LANE_FUNCTION void prefetch_border(const neighborhood *neighborhood, side side)
{
    prefetch_row(neighborhood->neighbors[side], side == UP ? BLOCK - 1 : 0);
}

// Asks for the pointers and neighbours of a later block.
LANE_FUNCTION void prefetch_links(const block *block)
{
    prefetch_beyond(&block->walls, PREFETCH_BYTES + sizeof *block);
}

// Walls lie apart from their blocks, and in no order. Returns those of a later block.
LANE_FUNCTION const walls *later_walls(const fluid *fluid, const block *own)
{
    const uint32_t index = (uint32_t)(own - fluid->blocks.at);
    return fluid->blocks.at[min_u(index + PREFETCH_BLOCKS, fluid->blocks.count - 1)].walls;
}

// Asks for part `y` of BLOCK parts of the faces or the open volumes of some walls.
LANE_FUNCTION void prefetch_walls(const field fields[4], int y)
{
    prefetch_run_beyond(fields, (size_t)y * 2 * CACHE_LINE, 2 * CACHE_LINE);
}

// Asks for row `y` of the pressure that the last step left in a later block. `last` may be null.
LANE_FUNCTION void prefetch_cached_row(const cached_pressure *last, int y)
{
    prefetch_beyond(last, PREFETCH_BLOCKS * sizeof *last + offsetof(cached_pressure, pressure) +
                              (size_t)y * sizeof(f32x8));
}

// Asks for a later group of particles.
LANE_FUNCTION void prefetch_particles(const particles *particles, uint32_t first)
{
    prefetch_run_beyond(&particles->motions.at[first], PREFETCH_PARTICLES * sizeof(particle_motion),
                        LANES * sizeof(particle_motion));
    prefetch_beyond(&particles->payloads.at[first], PREFETCH_PARTICLES * sizeof(particle_payload));
}
