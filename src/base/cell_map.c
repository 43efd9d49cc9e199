#include "base/cell_map.h"

#include <string.h>

enum {
    MIN_BUCKETS = 32
};

// Doubles the buckets when half of them are in use, which keeps the runs of linear probing short.
static bool reserve_bucket(cell_map *map, heap *heap)
{
    if (2 * map->cells.count < map->buckets.count)
        return true;
    const uint32_t count = max_u(2 * map->buckets.count, MIN_BUCKETS);
    if (!ARRAY_RESIZE(heap, map->buckets, count))
        return false;
    memset(map->buckets.at, 0, count * sizeof *map->buckets.at);
    for (uint32_t i = 0; i < map->cells.count; i++)
        *cell_map_bucket(map, map->cells.at[i]) = i + 1;
    return true;
}

uint32_t sl_cell_map_add(cell_map *map, heap *heap, cell at)
{
    const uint32_t known = cell_map_find(map, at);
    if (known != NOT_IN_MAP)
        return known;
    if (!reserve_bucket(map, heap) || !ARRAY_PUSH(heap, map->cells, at))
        return NOT_IN_MAP;
    *cell_map_bucket(map, at) = map->cells.count;
    return map->cells.count - 1;
}

void sl_cell_map_clear(cell_map *map)
{
    // Removing the newest cell first leaves every older one where a probe finds it.
    while (map->cells.count > 0) {
        *cell_map_bucket(map, map->cells.at[map->cells.count - 1]) = 0;
        map->cells.count--;
    }
}

void sl_cell_map_free(cell_map *map, heap *heap)
{
    ARRAY_FREE(heap, map->cells);
    ARRAY_FREE(heap, map->buckets);
}
