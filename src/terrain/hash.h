// The terrain's hash, which is updated only for the tiles that have changed.
#pragma once

#include "terrain/terrain.h"

// Brings every tile's `hash` up to date, and returns their sum.
uint64_t sl_terrain_hash(terrain *terrain);
