// The data that the sand keeps between steps.
#pragma once

#include "terrain/terrain.h"

// Tells the step which pixels of a tile are blocked, by setting bits in its 64 rows. Nothing may enter a
// pixel under a body, and liquid may not enter one in particle liquid. Workers call it.
typedef struct cover_source {
    void (*mark)(const void *context, cell tile, uint64_t bodies[TILE], uint64_t wet[TILE]);
    const void *context;
} cover_source;

typedef struct sand {
    terrain *terrain;
    cover_source cover;
    uint64_t next_leveling; // the step at which liquids next find their level
    uint32_t leveling_period;
    struct automaton *automaton;
} sand;
