// Releasing the memory of terrain that is empty or repeated. No pixel changes.
#pragma once

#include "terrain/terrain.h"

// Swaps a page of one repeated pixel, or the unchanged copy of a checkpoint's, for a shared one.
void sl_terrain_deduplicate_page(terrain *terrain, tile *tile);

// Frees the chunks that are all air and that nothing refers to.
void sl_terrain_free_empty_chunks(terrain *terrain);
