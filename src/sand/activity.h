// Deciding which tiles must take part in a step.
#pragma once

#include "sand/automaton.h"

// Replaces with null those of the automaton's `woken` tiles in which no pixel could move or react.
void sl_find_idle_tiles(automaton *automaton);

// Wakes the tiles above `tile` whose pixels are about to lose their support. A whole column must fall in the
// same step, or it would break at the borders of tiles.
void sl_wake_above(const sand *sand, const tile *tile);
