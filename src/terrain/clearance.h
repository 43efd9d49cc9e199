// The room above and below a circle, which a walker needs to follow the ground.
#pragma once

#include "terrain/read.h"

// How far a circle can move straight down and up, in px. Either is negative if it must move the other way.
typedef struct vertical_clearance {
    float floor, ceiling; // both count downward, so the circle fits unless `floor` is the lesser
    cell support;         // the pixel of the floor
} vertical_clearance;

// Pixels below the centre are floor, and those above it ceiling. Where there is none, it gives a place just
// beyond `reach`.
vertical_clearance sl_terrain_vertical_clearance(const terrain *terrain, position center, float radius,
                                                 float reach);
