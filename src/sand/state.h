// The state of the cellular step, as sections for the world's list.
#pragma once

#include "base/section.h"

extern const state_module sl_sand_state;
