// Connected-component labels for the resting liquid of one tile.
//
// A part is a set of resting pixels of one liquid that are joined at their edges. Labels depend on the pixels
// alone, so they are a cache and not state. Bodies need no mention: no liquid lies under one, so a body parts
// liquid just as a wall does.
#pragma once

#include "terrain/read.h"

typedef enum tile_side {
    TILE_LEFT,
    TILE_RIGHT,
    TILE_ABOVE,
    TILE_BELOW,
    TILE_SIDES
} tile_side;

static inline cell tile_toward(cell at, tile_side side)
{
    return (cell){at.x + (side == TILE_RIGHT) - (side == TILE_LEFT),
                  at.y + (side == TILE_BELOW) - (side == TILE_ABOVE)};
}

#define NO_SURFACE INT32_MAX
#define NO_ROOM INT32_MIN

// What a search needs to know of a part's boundary without reading it. Heights are rows of the world.
typedef struct part_boundary {
    int32_t top;            // of the highest pixel that has none of its own liquid on it, or NO_SURFACE
    uint8_t top_counts[2];  // how many such pixels lie in that row and in the next
    bool layered;           // another liquid lies on it
    bool floats;            // it lies on another liquid
    cell floats_on;         // a pixel of that liquid
    int32_t lowest_opening; // of the lowest pixel over or beside it that may have room, or NO_ROOM
} part_boundary;

typedef struct lake_part {
    const uint64_t *rows; // its pixels, from `first_row` on
    uint8_t first_row, end_row;
    uint8_t material;
    bool on_shore;              // its lake's shore lists it
    uint64_t edges[TILE_SIDES]; // its pixels along each side of the tile, from the left or from the top
    uint64_t links[TILE_SIDES]; // a bit for each part of the next tile that it joins
    part_boundary boundary;
    struct lake *lake; // may be null or dissolved
} lake_part;

// One allocation, with the parts' rows at its end and some room for more.
typedef struct tile_labels {
    uint32_t size, count;
    bool queued;        // for linking, during an update
    bool links_changed; // by the last linking
    lake_part parts[];
} tile_labels;

static inline uint64_t part_row(const lake_part *part, int32_t y)
{
    return y >= part->first_row && y < part->end_row ? part->rows[y - part->first_row] : 0;
}

// Names a part for as long as its tile keeps its number of parts.
typedef struct part_handle {
    const tile *tile; // null for none
    uint32_t index;
} part_handle;

static inline lake_part *handle_part(part_handle handle)
{
    return &handle.tile->labels->parts[handle.index];
}

// Finds the part that held a pixel when its tile was labelled. Drops of a few pixels belong to none.
static inline part_handle part_at(const terrain *terrain, cell at)
{
    const tile *tile = terrain_tile(terrain, at.x >> TILE_SHIFT, at.y >> TILE_SHIFT);
    for (uint32_t i = 0; tile && tile->labels && i < tile->labels->count; i++)
        if (part_row(&tile->labels->parts[i], at.y & (TILE - 1)) >> (at.x & (TILE - 1)) & 1)
            return (part_handle){tile, i};
    return (part_handle){0};
}

// Labels a tile again. If its parts are as many as before and of the same materials, they usually fit in its
// own labels, which are then rewritten but keep their links and lakes. Otherwise `labels` is set to new ones,
// or to null if there is no part. False means no memory. Workers may call it for different tiles at once.
bool sl_label_tile(heap *heap, const tile *tile, tile_labels **labels);

// Brings the links and boundaries of a labelled tile up to date with the four tiles around it. Workers may
// call it for different tiles at once.
void sl_link_tile(const terrain *terrain, const tile *tile);

// The pixels of a page's row that are of a material and at rest.
uint64_t sl_resting_pixels(const page *page, int32_t y, uint32_t material);
