// Finding the pixel liquid that has lost its support: a square of it that borders open air, beside or below.
#pragma once

#include "coupling/selection.h"

enum {
    MAX_DISTURBANCE_REACH = 24 // px, so that a row of the area fits in one word however it is aligned
};

// Selects the liquid that can be reached from an open pixel, up to `reach.x` px to each side and `reach.y` px
// up and down. The area is rounded out to whole particles of `size` px.
void sl_select_liquid_around(selection *selection, cell center, cell reach, int32_t size);

// Selects the liquid at the breaches of a tile in `outflow`, and the part of the lake that the lowest of them
// draws on in `supply`, unless that is null. Workers may call it.
void sl_find_breaches(const coupling *coupling, const tile *tile, selection *outflow, selection *supply);
