// The moves of gases.
#pragma once

#include "sand/automaton.h"

// Moves the gas of an awake tile. `directions` has a bit for each row, which says from which end it is taken.
void KERNEL(sl_move_gas)(const automaton *automaton, sand_tile *tile, uint64_t directions);
