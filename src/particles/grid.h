// Choosing the blocks of the sparse grid.
#pragma once

#include "particles/fluid.h"

// Makes a block wherever there is enough liquid to have pressure, and beside those where the liquid comes
// near their borders. Returns false if memory runs out.
bool sl_build_grid(fluid *fluid);

// Sets the neighbours of `count` blocks that are sorted by key and start with a block 0. `keys` and
// `neighbors` point into the first block, and the blocks are `stride` bytes apart.
void sl_link_blocks(const uint64_t *keys, uint32_t *neighbors, size_t stride, uint32_t count);
