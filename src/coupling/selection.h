// A sparse set of pixels that are to be lifted: taken out of the terrain, and made into particles.
#pragma once

#include "coupling/packing.h"

// A selection that is zeroed but for its terrain is empty. Each worker fills one of its own.
typedef struct selection {
    const terrain *terrain;
    cell_map tiles;
    patch_array patches; // by their numbers in `tiles`
    bool failed;         // memory ran out, so some pixels are missing
} selection;

void sl_selection_free(selection *selection);

// Adds some of the 64 pixels from (x, y) rightward. They must lie within the world.
void sl_select_row(selection *selection, int32_t x, int32_t y, uint64_t pixels);

void sl_selection_merge(selection *into, const selection *from);

// Adds all the liquid that stands on the selected pixels.
void sl_select_liquid_above(selection *selection);

// Which tiles are lifted if the limit does not allow all.
typedef enum lift_order {
    LOWEST_FIRST,
    HIGHEST_FIRST
} lift_order;

// Lifts the pixels as particles `size` px wide, and frees the selection. False means no memory, and then
// nothing has changed.
bool sl_lift_selection(coupling *coupling, selection *selection, packing packing, int32_t size,
                       lift_order order);
