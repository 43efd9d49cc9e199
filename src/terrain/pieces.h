// Finding the pieces that a removal has cut loose, in the terrain or in the picture of a shape.
//
// A flood starts from each stretch of ground on the rim of what was removed. The floods advance in turn, by
// one connected part of a tile at a time, and merge when they meet. One that runs out is a piece.
//
// Floods that border the same removed pixels were one piece before, and form a family. If nothing in a family
// is held, its largest piece stays. So its last flood may stop as soon as it is larger than the family's
// pieces, since it stays whether it is held or not. That is why a bite out of a surface costs only the tiles
// that it touches.
#pragma once

#include "base/cell_map.h"
#include "jobs/jobs.h"
#include "terrain/pixel.h"

// The pixels that are searched.
typedef struct ground_source {
    const void *context;
    void (*read)(const void *context, cell tile, uint64_t rows[TILE]);
    // True if one of the given pixels of a tile holds its piece. It may be null.
    bool (*anchors)(const void *context, cell tile, const uint64_t rows[TILE]);
    box frame;           // A piece that touches its edge is held. If it is empty, there is no edge.
    uint32_t max_pixels; // A piece with more pixels than this is held.
} ground_source;

// The pixels that a piece has in one tile.
typedef struct piece_tile {
    cell at;
    uint64_t rows[TILE];
} piece_tile;

typedef struct piece {
    span tiles; // in the search's `piece_tiles`
    uint32_t pixel_count;
    box bounds;
} piece;

// It starts as `{.heap = heap}`, and may be used many times.
typedef struct piece_search {
    heap *heap;
    ground_source source;
    cell_map index;
    ARRAY(struct search_tile) tiles; // by their numbers in the index
    ARRAY(struct search_part) parts;
    ARRAY(uint64_t) rows; // of the parts
    index_array open;     // the floods that may have to go on
    bool failed;

    // The results: the pieces that are loose, in an order set by the pixels and by the order of seeding.
    ARRAY(piece) pieces;
    ARRAY(piece_tile) piece_tiles;
} piece_search;

void sl_search_begin(piece_search *search, ground_source source);

// Tells the search what has changed in a tile. Those pixels of `had` that are not ground have been removed.
// Ground that is in `made` is new, and a piece of nothing else is loose even if it is the largest. Either may
// be null.
void sl_search_seed(piece_search *search, cell tile, const uint64_t had[TILE], const uint64_t made[TILE]);

// Finds the loose pieces. False means no memory, and then there are none.
bool sl_search_run(piece_search *search);

void sl_search_free(piece_search *search);
