// Checkpoints, which keep a version of every section of a world's state in memory.
#pragma once

#include "world/world.h"

silt_status sl_checkpoint_take(silt_world *world, silt_checkpoint *id);

// A restore that fails changes nothing.
silt_status sl_checkpoint_restore(silt_world *world, silt_checkpoint id);
silt_status sl_checkpoint_release(silt_world *world, silt_checkpoint id);

// Releases them all. It must be called before a world that may have checkpoints is destroyed.
void sl_world_free_checkpoints(silt_world *world);
