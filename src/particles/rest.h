// Deciding when a particle has come to rest.
#pragma once

#include "particles/worker.h"

// Returns true if a particle that has just moved should become pixels. `hit` says whether it ran into
// terrain.
bool sl_should_settle(const move_worker *worker, uint32_t index, bool hit, uint32_t candidates);
