// A cache that lets circles in open air skip their tests against the terrain.
#pragma once

#include "terrain/read.h"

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
