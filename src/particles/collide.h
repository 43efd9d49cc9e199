// The end of a particle's step: bodies, terrain, and what becomes of it.
#pragma once

#include "particles/fluid.h"

// What is near one run of particles.
typedef struct surroundings {
    const fluid *fluid;
    workspace *space; // with the bodies in `colliders`
} surroundings;

enum {
    SUSPECT_BITS = 32
};

// What one particle is about to do.
typedef struct journey {
    vec move;          // px
    uint32_t suspects; // bit i % SUSPECT_BITS is set if it may meet obstacle i
    bool in_bulk;      // it is part of a body of liquid, and not spray
} journey;

// Moves a particle around bodies and as far as the terrain lets it, and reports its fate if it has one.
void sl_move_carefully(const surroundings *near, uint32_t index, journey journey);

// Reports particles of a run that share a cell and can react.
void sl_find_reacting_pairs(const surroundings *near, span particles);

// A particle is calm while it moves slower than this, in px/s. Its velocity cannot tell: a drop in a crevice
// keeps a false one for ever.
#define REST_SPEED 14.0F
// Bulk liquid faster than this, in px/s, tears up the pixel liquid around it.
#define FAST_SPEED 70.0F
