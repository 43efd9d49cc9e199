// Versions of the terrain's pixels, for checkpoints.
//
// A version is a trie of pages. The terrain keeps the last that was taken or restored, and lists the tiles
// written since. Because that version shares their pages, the first write to each has copied it.
#pragma once

#include "terrain/terrain.h"

// Gives a reference to a version of the pixels as they are. False means no memory.
bool sl_terrain_capture_version(terrain *terrain, trie_node **version);
void sl_terrain_release_version(terrain *terrain, trie_node *version);

// Takes the memory for sl_terrain_revert, which then cannot fail. Reverting wakes nothing.
bool sl_terrain_prepare_revert(terrain *terrain, const trie_node *version);
void sl_terrain_revert(terrain *terrain, trie_node *version);

// Lets go of the last version and stops listing tiles, until the next is taken.
void sl_terrain_stop_versioning(terrain *terrain);

// The last version's page for a tile.
page *sl_terrain_kept_page(const terrain *terrain, cell at);
