// A world's step, as a list of phases.
#pragma once

#include "world/world.h"

enum {
    // This is raised whenever a change makes some world step to different bits, or gives it a different hash.
    SIMULATION_REVISION = 6
};

// If memory runs out, the phase concerned is skipped, all matter is kept, and the result is an error.
silt_status sl_world_step(silt_world *world);
