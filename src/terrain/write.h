// Writing single pixels and whole pages, and recording each change for those who follow the terrain. For a
// large area, see edit.h.
#pragma once

#include "terrain/read.h"

// Gives the tile a plain page that nothing else shares. False means no memory.
bool sl_terrain_own_page(terrain *terrain, tile *tile);

// Gives the tile a share of another page, to be redrawn and hashed. It wakes nothing.
void sl_terrain_put_page(terrain *terrain, tile *tile, page *page);

// Where a tile's pixels were written, in its own coordinates.
typedef struct tile_change {
    uint64_t rows, columns;
    uint64_t disturbed; // as in tile
    bool needs_leveling;
} tile_change;

// Every write ends here, once the page's masks are right: it wakes the tile and the neighbours that the
// change is near, and marks it for redrawing and hashing.
void sl_terrain_note_change(terrain *terrain, tile *tile, tile_change change);

// The same, but it leaves the caller to wake those of the tiles that it gives which are not air.
box sl_terrain_mark_change(terrain *terrain, tile *tile, tile_change change);

// Takes the memory for writing a pixel, so that sl_terrain_set cannot fail there.
bool sl_terrain_make_writable(terrain *terrain, cell at);

// Writes one pixel inside the world. False means no memory.
bool sl_terrain_set(terrain *terrain, cell at, pixel value);

// Wakes the tiles that a box of pixels touches, and has their liquid find its level.
void sl_terrain_wake(terrain *terrain, box pixels);
