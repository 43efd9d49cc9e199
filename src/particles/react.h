// Finding the reactions of particles. They are carried out later, as deferred commands.
#pragma once

#include "particles/worker.h"

// Looks for reactions between a particle in pixel `at` and the terrain. `hit` is the pixel that it ran into,
// or null.
void sl_find_reacting_pixels(const move_worker *worker, uint32_t index, cell at, const cell *hit);

// Returns false if no particle of a run can react with any solid or loose pixel in a box.
bool sl_may_react_in(const fluid *fluid, const particle_run *run, box pixels);

// Looks for reactions between the particles of a run that share a cell.
void sl_find_reacting_pairs(const move_worker *worker, const particle_run *run);
