// A cache that lets circles in open air skip their tests against the terrain.
#pragma once

#include "terrain/read.h"

enum {
    LONGEST_EXTENSION = 1024 // px: how far down it pays to look for empty space
};

// Returns the top of the highest sub-cell in a box that has a solid or loose pixel, or the box's bottom if it
// has none. The box must be inside the world.
int32_t sl_terrain_first_occupied_row(const terrain *terrain, box pixels);

// Remembers a box that has no solid or loose pixel in it. Circles are sorted down columns, so most lie inside
// the box that was found for the circle before them.
typedef struct empty_box_cache {
    box known;
} empty_box_cache;

// The slow path of terrain_box_is_empty. If the box is empty, it caches a larger one if it can.
bool sl_terrain_find_empty_box(empty_box_cache *empty_box, const terrain *terrain, box pixels);

// True if the box is inside the world and the summaries show no solid or loose pixel in it.
static inline bool terrain_box_is_empty(empty_box_cache *empty_box, const terrain *terrain, box pixels)
{
    return box_contains(empty_box->known, pixels) || sl_terrain_find_empty_box(empty_box, terrain, pixels);
}
