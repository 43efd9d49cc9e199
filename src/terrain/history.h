// Versions of the terrain's pixels, for checkpoints.
//
// A version is a trie of pages. The terrain holds the last version that was captured or restored, and lists
// the tiles written since. That version shares its pages with the tiles, so the first write to a tile copies
// its page.
#pragma once

#include "terrain/terrain.h"

// Captures the current pixels as a version, which the caller must release. Returns false if memory runs out.
bool sl_terrain_capture_version(terrain *terrain, trie_node **version);
void sl_terrain_release_version(terrain *terrain, trie_node *version);

// Allocates what sl_terrain_revert needs, so that it cannot fail. Reverting wakes nothing.
bool sl_terrain_prepare_revert(terrain *terrain, const trie_node *version);
void sl_terrain_revert(terrain *terrain, trie_node *version);

// Releases the last version and stops listing written tiles, until the next version is captured.
void sl_terrain_stop_versioning(terrain *terrain);

// The last version's page for a tile.
page *sl_terrain_last_version_page(const terrain *terrain, cell at);
