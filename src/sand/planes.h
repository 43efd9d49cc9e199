// Converting between the terrain's pages and the step's bit planes. Each job takes one open tile.
#pragma once

#include "jobs/jobs.h"

// Brings a tile's planes and cover up to date before the step.
DECLARE_KERNEL(sl_load_tile);

// Writes the planes back to the terrain's masks, and records what changed.
DECLARE_KERNEL(sl_publish_tile);
