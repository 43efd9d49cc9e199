// Opening and closing the tiles of a step.
#pragma once

#include "sand/automaton.h"

// Empties the terrain's awake list and opens its tiles. If memory runs out, it returns false and keeps the
// list.
bool sl_open_tiles(automaton *automaton);

// Releases the tiles that the last opening did not include.
void sl_close_tiles(automaton *automaton);
