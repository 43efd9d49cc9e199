// The state of the bodies, as sections for the world's list.
#pragma once

#include "base/section.h"

extern const state_module sl_bodies_state;
