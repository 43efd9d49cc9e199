// Circles against solid pixels.
#pragma once

#include "terrain/terrain.h"

enum {
    MAX_PUSHES = 4
};

// One way in which the terrain pushes on a circle.
typedef struct push_vector {
    vec normal;       // of the surface around the contact, pointing at the circle
    float separation; // px; negative is the depth of the overlap
    cell pixel;       // the solid pixel that is touched
} push_vector;

// Finds the surfaces within `margin` px of a circle whose centre is not in a solid pixel, nearest first.
uint32_t sl_terrain_pushes(const terrain *terrain, position center, float radius, float margin,
                           push_vector pushes[MAX_PUSHES]);

// The normal of the surface around a solid pixel, as seen from the direction `toward`, which is a unit
// vector.
vec sl_terrain_normal(const terrain *terrain, mask_kind mask, cell pixel, vec toward);

// The nearest pixel that is not solid, within `reach` px of `from`.
bool sl_terrain_nearest_open(const terrain *terrain, cell from, int32_t reach, cell *open);

typedef struct sweep_hit {
    float share; // of the way, from 0 to 1
    vec normal;  // from the nearest point of the pixel to the centre
    cell pixel;
} sweep_hit;

// Finds the first pixel of a mask that a moving circle runs into. Pixels that it overlaps at the start count
// only if it moves toward them.
bool sl_terrain_sweep(const terrain *terrain, mask_kind mask, position start, vec move, float radius,
                      sweep_hit *hit);

// Remembers a box with no solid or loose pixel in it. Circles come sorted down columns, so most are cleared
// by the box that the one before them found.
typedef struct clearing {
    box known;
} clearing;

bool sl_clearing_seek(clearing *clearing, const terrain *terrain, box pixels);

// True if the box is inside the world and the summaries show no solid or loose pixel in it.
static inline bool clearing_holds(clearing *clearing, const terrain *terrain, box pixels)
{
    return box_contains(clearing->known, pixels) || sl_clearing_seek(clearing, terrain, pixels);
}
