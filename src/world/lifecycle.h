// Making and freeing a world.
#pragma once

#include "world/world.h"

// The settings must be whole and in range.
silt_status sl_world_create(const silt_world_config *config, const silt_host *host, silt_world **world);

// The world must hold no checkpoints and no captures.
void sl_world_destroy(silt_world *world);

// A world's contents are all of it but its heap and its threads. These two start from contents that are all
// zeros, and free contents that are zeros or were made, with success or not.
silt_status sl_world_init_contents(silt_world *world, const silt_world_config *settings,
                                   uint64_t memory_budget);
void sl_world_free_contents(silt_world *world);

// Exchanges the contents with those that are kept in `aside`. Contents point into the world that they were
// made in, so they can be used or freed only while they are in it.
void sl_world_swap_contents(silt_world *world, silt_world *aside);
