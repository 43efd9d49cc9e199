// Where a particle is and how it moves.
#pragma once

#include "base/maths.h"

#include <stdalign.h>

enum {
    // Coordinates are fixed point, in 1/1024 px, so they are equally precise everywhere in the world.
    PARTICLE_SHIFT = 10,
    PARTICLE_ONE = 1 << PARTICLE_SHIFT
};

typedef struct particle_motion {
    alignas(16) int32_t x;
    int32_t y;
    vec velocity;
} particle_motion;
