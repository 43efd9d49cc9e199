// The pixels of a snapshot or a region: a list of the tiles that are not air.
//
// The writer and the reader keep a cache of recent pages, and a tile that equals one only names its slot.
// So a painted floor is one page in the file, and one again in the world that loads it.
#pragma once

#include "state/frame.h"
#include "terrain/terrain.h"

// Stores the tiles of a box of pixels, counted from its corner, which must be a tile's.
void sl_write_tiles(writer *writer, terrain *terrain, box pixels);

// A tile as it was at some moment. The world may hash the page later, so its hash is copied too.
typedef struct held_tile {
    page *page;
    cell at;
    uint64_t hash;
    bool hashed;
} held_tile;

// Writes the tiles of a whole world, which must be in the order of sl_terrain_visit. It reads only their
// pixels.
void sl_write_held_tiles(writer *writer, const held_tile *tiles, uint32_t count);

typedef struct tile_sink {
    terrain *terrain; // gives the pages
    cell size;        // of what was stored, in px
    uint32_t material_count;
    // Changes the file's materials to the terrain's. Null if they are the same.
    silt_status (*translate)(void *context, uint8_t *materials, size_t count);
    // Receives each tile, and retains the page if it keeps it. False means no memory.
    bool (*take)(void *context, cell at, page *page);
    void *context;
} tile_sink;

silt_status sl_read_tiles(reader *reader, const tile_sink *sink);
