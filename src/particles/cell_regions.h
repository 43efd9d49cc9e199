// How the terrain parts the squares of the pressure grid.
//
// A cell is its largest connected region of open pixels. Any other region in its square is a sliver, which
// joins the neighbouring cell that it touches most. So a wall one pixel thick, at any place or angle, always
// runs between cells.
#pragma once

#include "particles/fluid.h"

enum {
    MAX_CELL_WIDTH = 16, // px: twice the largest particle size
    USUAL_CELL_WIDTH = 4 // px: the default, for which the loops over a square's rows are unrolled
};

// A set of the pixels in a cell's square.
typedef union cell_region {
    uint16_t rows[MAX_CELL_WIDTH];
    uint64_t words[MAX_CELL_WIDTH / 4]; // four rows in each, the highest in the low bits
} cell_region;

// The pixels of a word that lie in the first column of a square.
#define FIRST_COLUMN UINT64_C(0x0001000100010001)

static inline bool region_is_empty(const cell_region *region)
{
    return !(region->words[0] | region->words[1] | region->words[2] | region->words[3]);
}

static inline int32_t region_area(const cell_region *region)
{
    int32_t area = 0;
    for (size_t i = 0; i < COUNT_OF(region->words); i++)
        area += region->words[i] ? count_bits(region->words[i]) : 0; // small cells use only the first word
    return area;
}

// Finds the main region of the square `at`, and all its slivers together.
void KERNEL(sl_split_square)(const fluid *fluid, cell at, cell_region *main, cell_region *slivers);

// Moves any one connected region out of `rest`. Returns false if none is left.
bool KERNEL(sl_take_region)(cell_region *rest, int32_t width, cell_region *region);

// Counts the pixels of `a` that touch `b`, which lies in the next square on one side.
LANE_FUNCTION int32_t count_touching(const cell_region *a, const cell_region *b, side side, int32_t width)
{
    if (side == RIGHT || side == DOWN)
        SWAP(a, b);
    if (side == UP || side == DOWN)
        return count_bits(a->rows[0] & b->rows[width - 1]);
    int32_t count = 0;
    for (int32_t i = 0; 4 * i < width; i++)
        count += count_bits(a->words[i] & b->words[i] >> (width - 1) & FIRST_COLUMN);
    return count;
}

// Returns the step from the square `at` to the cell that one of its slivers joins, or (0, 0) if the sliver
// touches none.
cell KERNEL(sl_step_to_home)(const fluid *fluid, cell at, const cell_region *sliver);
