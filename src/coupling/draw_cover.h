// The kernel that draws the bodies into a tile of the cover.
#pragma once

#include "bodies/footprint/footprint.h"
#include "coupling/cover_tile.h"

// Returns false, and leaves the masks alone, if no body is near the tile.
typedef bool cover_drawer(const bodies *bodies, cell tile, cover_tile *masks);
cover_drawer sl_draw_cover_baseline, sl_draw_cover_avx2;
