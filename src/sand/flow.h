// The sideways moves of powders, liquids and gases.
#pragma once

#include "jobs/jobs.h"

// Moves the pixels of one of the automaton's `running` pairs sideways.
DECLARE_KERNEL(sl_flow_pair);
