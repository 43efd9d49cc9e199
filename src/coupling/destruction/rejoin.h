// The phase in which pieces that fell, and have slept long enough, become terrain again.
//
// A piece stays a body while it has a joint, and while it touches no solid pixel: when it is afloat, say, or
// lies on a crate.
#pragma once

#include "coupling/coupling.h"

// False means no memory, and then some pieces wait for a later step.
bool sl_rejoin_pieces(coupling *coupling);
