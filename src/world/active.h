// Bringing a world into line with the active regions that the game has set.
#pragma once

#include "world/world.h"

// Starts a step: thaws what new regions cover, and freezes the tiles and the particles outside them. The
// bodies are frozen later, once nothing more can wake them. False means no memory.
bool sl_apply_active_regions(silt_world *world);
