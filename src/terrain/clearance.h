// The room above and below a circle, which a walker needs to follow the ground.
#pragma once

#include "terrain/read.h"

// The downward offsets, in px, at which a circle would touch the floor and the ceiling. In free space `floor`
// is positive and `ceiling` is negative.
typedef struct vertical_clearance {
    float floor, ceiling; // the circle fits if `floor` is at least `ceiling`
    cell support;         // the pixel of the floor
} vertical_clearance;

// Pixels below the centre count as floor, and those above it as ceiling. If there is none within `reach` px,
// the offset is just beyond `reach`.
vertical_clearance sl_terrain_vertical_clearance(const terrain *terrain, position center, float radius,
                                                 float reach);
