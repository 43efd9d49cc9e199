// A world in which everything happens at once, across chunk borders. It needs no test framework.
#pragma once

#include <silt/silt.h>

// Stops at the first call that fails. `world` is set, and must be destroyed, even then.
silt_status busy_create(const silt_host *host, silt_world **world);

// Takes a step, with the edits that are due at it.
silt_status busy_step(silt_world *world);
