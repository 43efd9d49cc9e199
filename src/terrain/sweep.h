// Sweeping a circle against the terrain, over the distance of one step. For long distances, see ray.h.
#pragma once

#include "terrain/read.h"

typedef struct sweep_hit {
    float fraction; // of the move, from 0 to 1
    vec normal;     // from the nearest point of the pixel to the centre
    cell pixel;
} sweep_hit;

// Finds the first pixel of a mask that a moving circle runs into. Pixels that it overlaps at the start count
// only if it moves toward them.
bool sl_terrain_sweep(const terrain *terrain, mask_kind mask, position start, vec move, float radius,
                      sweep_hit *hit);
