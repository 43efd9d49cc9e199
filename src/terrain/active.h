// The active regions, outside which nothing is simulated. With no regions at all, the whole world is active.
// A place beyond the world counts as the nearest place in it.
//
// Each simulation puts aside what has left the regions, in its own freezing.c, so its step never sees that.
#pragma once

#include "terrain/terrain.h"

static inline bool terrain_has_active_regions(const terrain *terrain)
{
    return terrain->active_regions.count > 0;
}

// True if any of the regions has a tile of a box of tiles.
static inline bool regions_touch(const region_array *regions, box tiles)
{
    for (uint32_t i = 0; i < regions->count; i++)
        if (!box_is_empty(box_intersect(regions->at[i], tiles)))
            return true;
    return regions->count == 0;
}

// True if any pixel of a box is active.
static inline bool terrain_is_active(const terrain *terrain, box pixels)
{
    if (!terrain_has_active_regions(terrain))
        return true;
    const int32_t width = terrain->bounds.x1, height = terrain->bounds.y1;
    const box inside = {clamp_i(pixels.x0, 0, width - 1), clamp_i(pixels.y0, 0, height - 1),
                        clamp_i(pixels.x1, 1, width), clamp_i(pixels.y1, 1, height)};
    return regions_touch(&terrain->active_regions, tiles_of(inside));
}

static inline bool tile_is_active(const terrain *terrain, cell at)
{
    return terrain_is_active(terrain, tile_pixels(at));
}

// True if any pixel of a small box is frozen.
static inline bool terrain_has_frozen(const terrain *terrain, box pixels)
{
    const box tiles = tiles_of(pixels);
    for (int32_t y = tiles.y0; y < tiles.y1 && terrain_has_active_regions(terrain); y++)
        for (int32_t x = tiles.x0; x < tiles.x1; x++)
            if (!tile_is_active(terrain, (cell){x, y}))
                return true;
    return false;
}
