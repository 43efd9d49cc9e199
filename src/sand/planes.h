// Converting between the terrain's pages and the step's bit planes. Each job takes a few open tiles.
#pragma once

#include "jobs/jobs.h"

// Brings the tiles' planes up to date before the step, and marks the tiles that are reachable.
DECLARE_KERNEL(sl_load_tiles);

// Finds the barriers of the reachable tiles, and seals the others.
DECLARE_KERNEL(sl_load_barriers);

// Writes the planes back to the terrain's masks, and records what changed.
DECLARE_KERNEL(sl_publish_tiles);
