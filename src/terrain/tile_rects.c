// Walks the terrain's lists of tiles, and clips each tile to the world.
#include "terrain/tile_rects.h"

// Returns false for a tile beyond the world.
static bool tile_rect(const terrain *terrain, const tile *tile, silt_rect *rect)
{
    const box pixels = box_intersect(tile_pixels(tile->at), terrain->bounds);
    *rect = (silt_rect){pixels.x0, pixels.y0, pixels.x1 - pixels.x0, pixels.y1 - pixels.y0};
    return !box_is_empty(pixels);
}

uint32_t sl_terrain_take_changed_rects(terrain *terrain, silt_rect *rects, uint32_t capacity)
{
    uint32_t count = 0;
    silt_rect rect;
    for (const tile *tile; count < capacity && (tile = terrain_list_pop(terrain, LIST_CHANGED));)
        if (tile_rect(terrain, tile, &rect))
            rects[count++] = rect;
    return count;
}

uint32_t sl_terrain_awake_rects(const terrain *terrain, silt_rect *rects)
{
    uint32_t count = 0;
    silt_rect rect;
    for (const tile *tile = terrain->lists[LIST_AWAKE]; tile; tile = tile->next[LIST_AWAKE]) {
        if (!tile_rect(terrain, tile, &rect))
            continue;
        if (rects)
            rects[count] = rect;
        count++;
    }
    return count;
}
