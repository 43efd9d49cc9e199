// The shapes of the bodies, as sections for the world's list. Their owner is the bodies.
#pragma once

#include "base/section.h"

extern const state_module sl_shapes_state;
