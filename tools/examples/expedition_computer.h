// A player for the expedition, so that it can test itself.
#pragma once

#include "expedition_game.h"

// Returns the KEY_ bits for the next step. It remembers nothing, so it can take over at any moment.
uint32_t computer_keys(const silt_world *world);
