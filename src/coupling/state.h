// The state of the coupling layer, as sections for the world's list.
#pragma once

#include "base/section.h"

extern const state_module sl_coupling_state;
