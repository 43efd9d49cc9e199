// The layer where pixels, particles and bodies meet. The three simulations do not know each other, so all
// that passes between them is done here.
#pragma once

#include "base/error.h"
#include "bodies/bodies.h"
#include "particles/particles.h"
#include "sand/sand.h"

#include <silt/particle.h>

// The parts of a world that the layer works on.
typedef struct coupling {
    heap *heap;
    jobs *jobs;
    const silt_world_config *config;
    const uint64_t *step; // how many steps the world has taken
    terrain *terrain;
    bodies *bodies;
    particles *particles;
} coupling;
