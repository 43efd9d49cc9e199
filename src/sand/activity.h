// Deciding which tiles must take part in a step.
#pragma once

#include "sand/automaton.h"

// Caches the results for the last page, because a painted area repeats one page many times, and for the last
// enclosed tile, because tiles are tested from the bottom up.
typedef struct activity_filter {
    const automaton *automaton;
    const page *inert, *resting;
    cell enclosed;
    bool dropping;
} activity_filter;

// Returns true if any pixel of a tile could move or react.
bool sl_tile_may_act(activity_filter *filter, const tile *tile);

// Wakes the tiles above `tile` whose pixels are about to lose their support. A whole column must fall in the
// same step, or it would break at the borders of tiles.
void sl_wake_above(const sand *sand, const tile *tile);
