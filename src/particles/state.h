// The state of the particles, as sections for the world's list.
#pragma once

#include "base/section.h"

extern const state_module sl_particles_state, sl_frozen_particles_state;
