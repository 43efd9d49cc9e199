// Choosing the blocks of the sparse grid.
#pragma once

#include "particles/fluid.h"

// Makes a block wherever there is enough liquid to have pressure, and beside those where the liquid comes
// near their borders. Returns false if memory runs out.
bool sl_build_grid(fluid *fluid);

// Finds the neighbours of blocks in a sorted list of keys. Entry i of the list is block i + 1.
typedef struct block_linker {
    const sort_entry *keys;
    uint32_t count;
    uint32_t above, below; // how far it has got in those two rows
} block_linker;

// Call the second for the entries from `first` on, in order.
block_linker sl_start_linking(const sort_entry *keys, uint32_t count, uint32_t first);
void sl_link_block(block_linker *linker, uint32_t entry, uint32_t neighbors[4]);
