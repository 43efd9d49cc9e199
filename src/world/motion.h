// Finding out whether anything in a world still moves.
#pragma once

#include "world/world.h"

// Returns the SILT_MOVING_ bits. Only bodies whose category shares a bit with `mask` count.
uint32_t sl_world_motion(const silt_world *world, uint32_t mask);
