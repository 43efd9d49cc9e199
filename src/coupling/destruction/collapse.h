// Taking pieces out of the terrain, as shapes or as debris.
#pragma once

#include "coupling/coupling.h"

// Drops the pieces that the logged cuts have freed, and empties the log. A piece that meets a limit stays
// terrain, and the game is told. False means that one did so for want of memory.
bool sl_drop_loose_pieces(coupling *coupling);

// Detaches the ground in a box within the world, which is no larger than a shape may be. Gives the slot of
// the largest piece. If it fails, nothing has changed.
silt_status sl_detach(coupling *coupling, box pixels, bool rejoin, uint32_t *slot);
