// The particle-to-grid transfer.
#pragma once

#include "jobs/jobs.h"

// Fills each block with its walls, its particles' volume and momentum, and its bodies.
DECLARE_KERNEL(sl_particles_to_grid);
