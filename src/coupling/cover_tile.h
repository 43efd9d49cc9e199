// The masks of the bodies in one tile. cover.h says when they are drawn.
#pragma once

#include "terrain/pixel.h"

enum {
    COVER_MARGIN = 2 // px: no layer of a body reaches further beyond it
};

typedef struct cover_tile {
    uint64_t cover[TILE]; // nothing may enter these pixels
    uint64_t skin[TILE];  // powder may not enter these, which include the cover
    uint64_t core[TILE];  // liquid and gas are driven out of these, which lie within the cover
} cover_tile;
