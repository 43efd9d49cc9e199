// The state of the terrain, as sections for the world's list.
#pragma once

#include "base/section.h"

extern const state_module sl_terrain_state;
