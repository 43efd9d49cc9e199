// A hash table that numbers cells in the order in which they are added, for sparse sets of tiles.
#pragma once

#include "base/array.h"
#include "base/maths.h"

#define NOT_IN_MAP UINT32_MAX

// A zeroed map is empty.
typedef struct cell_map {
    ARRAY(cell) cells;   // by number
    index_array buckets; // a number plus one, or 0; their count is a power of two
} cell_map;

// Returns the bucket that holds a cell, or the empty one where it would go. The map must have buckets.
static inline uint32_t *cell_map_bucket(const cell_map *map, cell at)
{
    // The multipliers are odd constants that spread neighbouring cells over the high bits.
    uint32_t index = ((uint32_t)at.x * 0x9e3779b1U + (uint32_t)at.y * 0x85ebca77U) >> 8;
    for (;; index++) {
        uint32_t *bucket = &map->buckets.at[index & (map->buckets.count - 1)];
        if (*bucket == 0 || (map->cells.at[*bucket - 1].x == at.x && map->cells.at[*bucket - 1].y == at.y))
            return bucket;
    }
}

// Returns a cell's number, or NOT_IN_MAP. Any number of threads may look at once.
static inline uint32_t cell_map_find(const cell_map *map, cell at)
{
    return map->cells.count > 0 ? *cell_map_bucket(map, at) - 1 : NOT_IN_MAP;
}

// Returns a cell's number, adding the cell if it is new. NOT_IN_MAP means no memory.
uint32_t sl_cell_map_add(cell_map *map, heap *heap, cell at);

// Empties the map, in time that follows the number of its cells, and keeps its memory.
void sl_cell_map_clear(cell_map *map);
void sl_cell_map_free(cell_map *map, heap *heap);
