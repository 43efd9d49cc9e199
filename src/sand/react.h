// The reactions and decay of pixels.
#pragma once

#include "jobs/jobs.h"

// Runs the reactions and decay in one of the automaton's `running` pairs.
DECLARE_KERNEL(sl_react_pair);
