// The contacts of a circle with the terrain, as push vectors with smoothed normals.
#pragma once

#include "terrain/read.h"

enum {
    MAX_PUSHES = 4 // contacts for one circle: enough for a floor, a ceiling and two walls
};

// One contact between the terrain and a circle.
typedef struct push_vector {
    vec normal;       // of the surface around the contact, pointing at the circle
    float separation; // px; negative is the depth of the overlap
    cell pixel;       // the solid pixel that is touched
} push_vector;

// Finds the surfaces within `margin` px of a circle whose centre is not in a solid pixel, nearest first.
uint32_t sl_terrain_push_vectors(const terrain *terrain, position center, float radius, float margin,
                                 push_vector pushes[MAX_PUSHES]);

// The normal of the surface around a solid pixel, as seen from the direction `toward`, which is a unit
// vector.
vec sl_terrain_normal(const terrain *terrain, mask_kind mask, cell pixel, vec toward);
