// Opening and closing the tiles of a step.
#pragma once

#include "sand/automaton.h"

// Opens the tiles of the terrain's awake list for reading. False means no memory.
bool sl_open_tiles(automaton *automaton);

// Gives each reachable tile a page of its own, and then empties the awake list. If memory runs out, it
// returns false and keeps the list.
bool sl_own_pages(automaton *automaton);

// Releases the tiles that the last opening did not include.
void sl_close_tiles(automaton *automaton);
