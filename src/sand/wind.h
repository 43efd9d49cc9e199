// The wind's moves of gases and of light powder in the air.
#pragma once

#include "sand/automaton.h"

// Blows the pixels of the awake tiles for one tick.
void sl_blow_pixels(automaton *automaton);
