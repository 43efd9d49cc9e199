// Moving a particle as far as the terrain lets it.
#pragma once

#include "particles/store.h"

enum {
    WALL_GAP = PARTICLE_ONE / 4 // a particle stops this far from a wall, so rounding cannot put it inside
};

// Rounds a distance in px to the units of coordinates.
static inline int32_t to_units(float px)
{
    return floor_i(px * PARTICLE_ONE + 0.5F);
}

// The pixel that a move ran into, if any.
typedef struct wall_hit {
    bool hit;
    cell pixel;
    vec normal;
} wall_hit;

// Moves a particle by `move` px, sliding along whatever solid pixels it meets. Its velocity is left alone.
wall_hit sl_sweep_particle(const terrain *terrain, particle_motion *motion, vec move);
