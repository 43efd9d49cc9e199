// What the other simulations put in the way of loose pixels.
#pragma once

#include "terrain/terrain.h"

// The pixels of one tile that may not be entered, as a word for each row.
typedef struct barriers {
    uint64_t cover[TILE]; // under a body: nothing may enter
    uint64_t skin[TILE];  // under a body or just around it: no powder may enter
    uint64_t wet[TILE];   // in particle liquid: no liquid may enter
} barriers;

// Fills in the barriers of a tile. Workers call it.
typedef struct barrier_source {
    void (*find)(const void *context, cell tile, barriers *found);
    const void *context;
} barrier_source;
