// The frozen tiles are a sorted table and not a list, so that a checkpoint can share it with the last.
#include "sand/freezing.h"

#include "base/sort.h"
#include "terrain/active.h"
#include "terrain/write.h"

enum {
    COLUMN_BITS = 16 // of a key, below its row
};

static uint64_t key_of(cell at)
{
    return (uint64_t)at.y << COLUMN_BITS | (uint64_t)at.x;
}

static cell tile_of_key(uint64_t key)
{
    return (cell){(int32_t)(key & ((1U << COLUMN_BITS) - 1)), (int32_t)(key >> COLUMN_BITS)};
}

static bool has_key(const uint64_t *keys, uint32_t count, uint64_t key)
{
    uint32_t first = 0;
    for (uint32_t left = count; left > 1; left -= left / 2)
        first += keys[first + left / 2] <= key ? left / 2 : 0;
    return count > 0 && keys[first] == key;
}

bool sl_freeze_tiles(sand *sand)
{
    terrain *terrain = sand->terrain;
    if (!terrain_has_active_regions(terrain))
        return true;
    const uint32_t sorted = sand->frozen_tiles.count;
    bool whole = true;
    for (tile **link = &terrain->lists[LIST_AWAKE], *tile; whole && (tile = *link);) {
        if (tile_is_active(terrain, tile->at)) {
            link = &tile->next[LIST_AWAKE];
            continue;
        }
        const uint64_t key = key_of(tile->at);
        whole =
            has_key(sand->frozen_tiles.at, sorted, key) || ARRAY_PUSH(terrain->heap, sand->frozen_tiles, key);
        if (whole) {
            *link = tile->next[LIST_AWAKE];
            tile->listed &= (uint8_t) ~(1U << LIST_AWAKE);
            tile->needs_leveling = false;
        }
    }
    if (sand->frozen_tiles.count > sorted)
        sl_sort_numbers(sand->frozen_tiles.at, sand->frozen_tiles.count);
    return whole;
}

// Pixels that have come to rest against a border must wake when it moves on.
static void wake_border(terrain *terrain, const region_array *before, box region)
{
    const box ring = box_grow(region, 1);
    for (int32_t y = ring.y0; y < ring.y1; y++) {
        const int32_t stride = y == ring.y0 || y == ring.y1 - 1 ? 1 : ring.x1 - 1 - ring.x0;
        for (cell at = {ring.x0, y}; at.x < ring.x1; at.x += stride)
            if (box_holds(tiles_of(terrain->bounds), at) && tile_is_active(terrain, at) &&
                !regions_touch(before, cell_box(at)))
                sl_terrain_wake(terrain, box_grow(tile_pixels(at), 1));
    }
}

void sl_thaw_tiles(sand *sand, const region_array *before)
{
    terrain *terrain = sand->terrain;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < sand->frozen_tiles.count; i++) {
        const uint64_t key = sand->frozen_tiles.at[i];
        if (tile_is_active(terrain, tile_of_key(key)))
            sl_terrain_wake(terrain, tile_pixels(tile_of_key(key)));
        else
            sand->frozen_tiles.at[kept++] = key;
    }
    sand->frozen_tiles.count = kept;
    for (uint32_t i = 0; i < before->count; i++)
        if (!box_is_empty(before->at[i]))
            wake_border(terrain, before, before->at[i]);
}
