// Measuring how the terrain cuts the cells of a block.
#pragma once

#include "particles/fluid.h"
#include "terrain/active.h"
#include "terrain/read.h"

// Returns true if any terrain is near enough to affect the block.
static inline bool block_has_walls(const fluid *fluid, uint64_t key)
{
    const terrain *terrain = fluid->particles->terrain;
    const box reach = box_grow(block_pixels(fluid, key), 1 + fluid->width);
    return sl_terrain_may_have(terrain, 1 << MASK_SOLID | 1 << MASK_LIQUID, reach) ||
           terrain_has_frozen(terrain, reach);
}

// Rebuilds a block's walls if the terrain under them has changed.
void KERNEL(sl_update_walls)(const fluid *fluid, uint64_t key, walls *walls);
