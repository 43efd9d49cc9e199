// Steering particles around pebbles, eight at a time.
//
// A heap of pebbles is porous, so no path among them has to be exact. Each particle looks only at the two
// pebbles nearest to its path, and takes the nearest move that both allow. That move then meets the terrain
// and the other bodies like any other, so a pebble never pushes a particle through a wall or a hull.
#pragma once

#include "particles/grid_to_particle.h"
#include "particles/worker.h"

// Changes the moves and the velocities of a batch for the worker's pebbles, of which there must be one. Marks
// the particles that are near them.
void KERNEL(sl_avoid_pebbles)(const move_worker *worker, batch *batch);
