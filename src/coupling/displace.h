// Moving loose pixels out of the way of bodies.
//
// Liquid of a lake is taken away and owed to that lake, which pays it into the bodies' wakes and then raises
// its level. A lake ends wherever a body does, so nothing passes through a piston or a ring. Grains, drops
// and gas are evicted one by one. A pixel for which there is no room stays where it is.
#pragma once

#include "coupling/coupling.h"

// Makes room for noting `count` more arrivals. False means no memory.
bool sl_reserve_arrivals(coupling *coupling, uint32_t count);

// Notes that the game has put a body where it is. The next step begins by moving loose pixels out of it.
void sl_note_arrival(coupling *coupling, uint32_t slot);

// Wakes the loose pixels around a body that is about to be removed or changed.
void sl_note_departure(coupling *coupling, uint32_t slot);

// These are phases of a step. False means no memory, and then some pixels have stayed where they were.
bool sl_displace_by_arrivals(coupling *coupling);
bool sl_displace_by_motion(coupling *coupling);

// Frees the working memory of those phases.
void sl_free_intruder_blocks(coupling *coupling);
