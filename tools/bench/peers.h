// The list of the other engines that Silt is compared with.
#pragma once

#include "bench/peer.h"

// The peers that were installed when this program was built. The list ends with null.
extern const peer *const PEERS[];

// Each of these is defined in its own peer_ file, which is built only if the engine is installed.
extern const peer CHIPMUNK_PEER, BOX2D_PEER, LIQUIDFUN_PEER;
