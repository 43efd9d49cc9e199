// Cover: the pixels that lie under bodies, as bit masks for each tile.
//
// The tiles that a step needs are rasterised once, on the pool, after the bodies have moved. Every question
// about cover is then a test of a bit. A tile that was not asked for in advance is rasterised by whoever
// reads it, with the same result.
#pragma once

#include "base/cell_map.h"
#include "bodies/footprint/footprint.h"
#include "coupling/cover_tile.h"

// A cover that is zeroed but for its bodies is empty.
typedef struct cover {
    const bodies *bodies;
    cell_map index;
    ARRAY(cover_tile) tiles; // those that have been rasterised, by their numbers in the index
} cover;

void sl_cover_free(cover *cover);

// Forgets all tiles. This must be done before any body moves, comes or goes.
void sl_cover_clear(cover *cover);

// Asks for the tiles of the world that a box of pixels touches. False means no memory.
bool sl_cover_request(cover *cover, box pixels);

// Rasterises the tiles that have been asked for since the last call. False means no memory.
bool sl_cover_rasterize(cover *cover);

// Returns a tile's masks, which it puts in `scratch` if they were not rasterised in advance. Workers may call
// it.
const cover_tile *sl_cover_tile(const cover *cover, cell tile, cover_tile *scratch);

// Rasterises the skins of the bodies in a box that is at most 64 px wide, as a word for each of its rows.
// Bits beyond the box mean nothing. It is cheaper than rasterising a tile for the sake of a few pixels.
void sl_find_skin(const bodies *bodies, box pixels, uint64_t *rows);

// Reads the cover pixel by pixel, on one thread. It remembers the last tile in each corner of a square of
// four.
typedef struct cover_reader {
    const cover *cover;
    cell places[4];
    const cover_tile *tiles[4];
    cover_tile scratch[4];
} cover_reader;

static inline void cover_reader_init(cover_reader *reader, const cover *cover)
{
    reader->cover = cover;
    for (int i = 0; i < 4; i++)
        reader->tiles[i] = NULL;
}

static inline const cover_tile *cover_read(cover_reader *reader, cell tile)
{
    const int32_t i = (tile.x & 1) | (tile.y & 1) << 1;
    if (!reader->tiles[i] || reader->places[i].x != tile.x || reader->places[i].y != tile.y) {
        reader->places[i] = tile;
        reader->tiles[i] = sl_cover_tile(reader->cover, tile, &reader->scratch[i]);
    }
    return reader->tiles[i];
}

// True if a body keeps a pixel out of this place. Powder and debris are kept further off than liquid and gas.
static inline bool is_covered(cover_reader *reader, cell at, bool for_powder)
{
    const cover_tile *tile = cover_read(reader, tile_of(at));
    return (for_powder ? tile->skin : tile->cover)[at.y & (TILE - 1)] >> (at.x & (TILE - 1)) & 1;
}
