// Creating, changing and removing bodies in a world, where loose pixels must make way for them.
#pragma once

#include "world/world.h"

// Moves loose pixels out of the way of bodies that sl_bodies_create has just added.
void sl_world_place_bodies(silt_world *world, const uint32_t *slots, uint32_t count);

// Gives a body a new, valid definition. Room for it must have been made with sl_bodies_make_room.
void sl_world_redefine_body(silt_world *world, uint32_t slot, const silt_body_def *def);

void sl_world_destroy_body(silt_world *world, uint32_t slot);

// Call this once after a batch of the edits above. It wakes the bodies that the moved pixels disturbed.
void sl_world_after_body_edits(silt_world *world);
