// Releasing the memory of terrain that is empty or repeated. No pixel changes.
#pragma once

#include "terrain/terrain.h"

// Replaces the tile's page with a shared one if it is one repeated pixel, or an unchanged copy of the last
// checkpoint's page.
void sl_terrain_deduplicate_page(terrain *terrain, tile *tile);

// Frees the chunks that are all air and that nothing refers to.
void sl_terrain_free_empty_chunks(terrain *terrain);
