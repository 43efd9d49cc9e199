// Choosing the pixels that a particle turns into: the lowest places in the columns around it. This only
// reads, so it runs on the pool.
#pragma once

#include "coupling/coupling.h"

enum {
    MAX_LANDING_COLUMNS = 19 // one more than the largest particle size on each side, and its own
};

// The place where the next pixel would lie in one column.
typedef struct landing_spot {
    cell at;
    bool firm; // it would have something under it
} landing_spot;

// Nearer columns come first, so that they win ties.
typedef struct landing {
    uint32_t material;
    int32_t count;
    landing_spot spots[MAX_LANDING_COLUMNS];
} landing;

// True if a pixel of a material can take a place. It can if that holds air, or something that makes way: a
// gas for anything but a gas, and a liquid for debris or a denser liquid.
bool sl_can_take(cover_reader *reader, uint32_t material, cell at);

// Finds the spots around the pixel `at`. Debris first rolls off anything steep, which moves `at`. If it is
// then still on its way down, it gets no spots.
void sl_find_landing(const coupling *coupling, cover_reader *reader, uint32_t material, cell *at,
                     landing *landing);

// Returns the lowest spot with something under it, or else the nearest. The landing must have one.
landing_spot *sl_best_spot(landing *landing);
