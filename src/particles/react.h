// Finding the reactions of particles. They are carried out later, as deferred commands.
#pragma once

#include "particles/worker.h"

// Looks for reactions between a particle in pixel `at` and the terrain. `hit` is the pixel that it ran into,
// or null.
void sl_find_reacting_pixels(const move_worker *worker, uint32_t index, cell at, const cell *hit);

// Looks for reactions between the particles of a run that share a cell. Returns false if they are all
// of one material that does not react with itself.
bool sl_find_reacting_pairs(const move_worker *worker, span particles);
