// Writing single pixels and whole pages, and recording each change for those who follow the terrain. For a
// large area, see edit.h.
#pragma once

#include "terrain/read.h"

// Copy on write: gives the tile an unpacked page that nothing else shares. Returns false if memory runs out.
bool sl_terrain_own_page(terrain *terrain, tile *tile);

// Makes the tile share another page, and marks it for redrawing and hashing. It wakes nothing.
void sl_terrain_put_page(terrain *terrain, tile *tile, page *page);

// Where a tile's pixels were written, in its own coordinates.
typedef struct tile_change {
    uint64_t rows, columns; // a bit for each that was written
    uint64_t disturbed;     // sub-cells whose solid or liquid mask has changed
    bool needs_leveling;
} tile_change;

// Drops what a page remembers about its pixels.
static inline void page_note_change(page *page)
{
    page->hashed = false;
    atomic_store_explicit(&page->materials, 0, memory_order_relaxed);
}

// Every write ends here, once the page's masks are right: it wakes the tile and the neighbours that the
// change is near, and marks it for redrawing and hashing.
void sl_terrain_note_change(terrain *terrain, tile *tile, tile_change change);

// Like sl_terrain_note_change, but it leaves page_note_change to the caller, and does not wake the
// neighbours. It returns the box of tiles that the change is near, and the caller must wake those that are
// not air.
box sl_terrain_mark_change(terrain *terrain, tile *tile, tile_change change);

// Allocates what is needed to write a pixel, so that sl_terrain_set cannot fail there. Returns false if
// memory runs out.
bool sl_terrain_make_writable(terrain *terrain, cell at);

// Writes one pixel inside the world. Returns false if memory runs out.
bool sl_terrain_set(terrain *terrain, cell at, pixel value);

// Wakes the tiles that a box of pixels touches, and has their liquid find its level.
void sl_terrain_wake(terrain *terrain, box pixels);

// The same for one tile.
void sl_terrain_wake_tile(terrain *terrain, cell at);
