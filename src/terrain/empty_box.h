// A cache that lets circles in open air skip their tests against the terrain.
#pragma once

#include "terrain/read.h"

// Remembers a box with no solid or loose pixel in it. Circles come sorted down columns, so most are cleared
// by the box that the one before them found.
typedef struct empty_box_cache {
    box known;
} empty_box_cache;

bool sl_terrain_find_empty_box(empty_box_cache *empty_box, const terrain *terrain, box pixels);

// True if the box is inside the world and the summaries show no solid or loose pixel in it.
static inline bool terrain_box_is_empty(empty_box_cache *empty_box, const terrain *terrain, box pixels)
{
    return box_contains(empty_box->known, pixels) || sl_terrain_find_empty_box(empty_box, terrain, pixels);
}
