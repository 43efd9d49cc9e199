// Deciding when a particle has come to rest.
#pragma once

#include "particles/worker.h"

// Counts this step toward the stagnation of a block, whose particles have moved by `mean_move` px.
void sl_time_calm(const fluid *fluid, cached_pressure *block, vec mean_move);

// Returns the `rest_move` for the particles of a block, which is null where there is no grid.
float sl_rest_move(const fluid *fluid, const cached_pressure *block);

// Returns the number of steps for which a particle must be at rest before it settles.
int32_t sl_steps_to_settle(const fluid *fluid);

// Returns true if a particle that has just moved should become pixels. `hit` says whether it ran into
// terrain.
bool sl_should_settle(const move_worker *worker, uint32_t index, bool hit, uint32_t candidates);
