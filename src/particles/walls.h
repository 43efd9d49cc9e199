// How the terrain cuts the cells of the pressure grid.
//
// A cell is its largest connected region of open pixels. Any other region in its square is a sliver, which
// joins the neighbouring cell that it touches most. So a wall one pixel thick, at any place or angle, always
// runs between cells.
#pragma once

#include "particles/fluid.h"

enum {
    WIDEST_CELL = 16
};

// A set of the pixels in a cell's square: a word for each row.
typedef struct shape {
    uint16_t rows[WIDEST_CELL];
} shape;

// The cell's own region. `open`, which may be null, gets all open pixels of its square.
shape sl_cell_shape(const fluid *fluid, cell at, shape *open);

// The cell that a pixel outside its square's own region belongs to, if any.
bool sl_sliver_home(const fluid *fluid, cell pixel, cell *home);

// True if any terrain is near enough to matter to the block.
bool sl_block_has_walls(const fluid *fluid, uint64_t key);

// Rebuilds a block's walls if the terrain under them has changed.
void sl_update_walls(const fluid *fluid, uint64_t key, walls *walls);
