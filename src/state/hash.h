// Hashing a world's state, whole and by part.
#pragma once

#include "world/world.h"

// `part` is one of the SILT_PART_ values.
uint64_t sl_hash_part(silt_world *world, uint32_t part);
uint64_t sl_hash_world(silt_world *world);

// Returns the hash of the tiles that a box of pixels touches.
uint64_t sl_hash_tiles(silt_world *world, box pixels);
