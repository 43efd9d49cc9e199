// Converting between the terrain's pages and the step's bit planes. Each job takes a few open tiles.
#pragma once

#include "jobs/jobs.h"

// Brings the tiles' planes and cover up to date before the step.
DECLARE_KERNEL(sl_load_tiles);

// Writes the planes back to the terrain's masks, and records what changed.
DECLARE_KERNEL(sl_publish_tiles);
