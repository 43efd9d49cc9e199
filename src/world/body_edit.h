// Creating, changing and removing bodies in a world, where loose pixels must make way for them.
#pragma once

#include "world/world.h"

// Takes the memory for creating or redefining some bodies, which then cannot fail. False means no memory.
bool sl_world_reserve_bodies(silt_world *world, const body_needs *needs);

// These take a valid definition. Loose pixels leave the body at the start of the next step.
uint32_t sl_world_create_body(silt_world *world, const silt_body_def *def);
uint32_t sl_world_create_shape(silt_world *world, const silt_body_def *def, shape *shape);
void sl_world_redefine_body(silt_world *world, uint32_t slot, const silt_body_def *def);

void sl_world_destroy_body(silt_world *world, uint32_t slot);

// Call this once after a batch of the edits above.
void sl_world_after_body_edits(silt_world *world);
