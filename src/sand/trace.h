// The flood fill that finds a body of liquid, and its tests of single pixels.
#pragma once

#include "sand/leveler.h"

// Traces the body of liquid at `start`, unless this levelling has done so, and lists its sites and outlets.
void sl_trace_liquid(leveler *leveler, cell start);

// Valid until the next call. Null means no memory.
traced_tile *sl_traced_tile(leveler *leveler, tile *tile);

// True if liquid may be put there.
bool sl_is_free(leveler *leveler, cell at);

// The pixels of a row that are of a material and at rest.
uint64_t sl_resting_pixels(const page *page, int32_t y, uint32_t material);

// True of liquid that is falling.
static inline bool is_falling_liquid(const terrain *terrain, cell at)
{
    return terrain_has(terrain, MASK_LIQUID, at) &&
           packed_state(terrain_pixel(terrain, at).packed_color) != 0;
}
