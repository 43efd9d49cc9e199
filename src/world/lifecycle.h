// Making and freeing a world.
#pragma once

#include "world/world.h"

// The settings must be whole and in range.
silt_status sl_world_create(const silt_world_config *config, const silt_host *host, silt_world **world);

// The world must hold no checkpoints.
void sl_world_destroy(silt_world *world);
