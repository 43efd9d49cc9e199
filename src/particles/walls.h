// How the terrain cuts the cells of the pressure grid.
//
// A cell is its largest connected region of open pixels. Any other region in its square is a sliver, which
// joins the neighbouring cell that it touches most. So a wall one pixel thick, at any place or angle, always
// runs between cells.
#pragma once

#include "particles/fluid.h"

enum {
    MAX_CELL_WIDTH = 16 // px: twice the largest particle size
};

// A set of the pixels in a cell's square.
typedef union cell_region {
    uint16_t rows[MAX_CELL_WIDTH];
    uint64_t words[MAX_CELL_WIDTH / 4]; // four rows in each, the highest in the low bits
} cell_region;

// Returns a cell's main region. If `open` is not null, it receives all the open pixels of the cell's square.
cell_region sl_main_region(const fluid *fluid, cell at, cell_region *open);

// Finds the cell that a pixel in a sliver belongs to. Returns false if there is none.
bool sl_sliver_home(const fluid *fluid, cell pixel, cell *home);

// Returns true if any terrain is near enough to affect the block.
bool sl_block_has_walls(const fluid *fluid, uint64_t key);

// Rebuilds a block's walls if the terrain under them has changed.
void sl_update_walls(const fluid *fluid, uint64_t key, walls *walls);
