// Steering particles around pebbles, eight at a time.
//
// A heap of pebbles is porous, so no path among them has to be exact. Each particle looks only at the two
// pebbles nearest to its path, and takes the nearest move that both allow. That move then meets the terrain
// and the other bodies like any other, so a pebble never pushes a particle through a wall or a hull.
#pragma once

#include "particles/grid_to_particle.h"

// Changes the moves and the velocities of the first `count` particles of a batch. There must be a pebble.
// Sets `gaps` to how many px each planned path ends from the nearest.
void KERNEL(sl_avoid_pebbles)(const pebbles *pebbles, batch *batch, uint32_t count, f32x8 gaps[BATCH_GROUPS]);
