// The vertical moves of powders and liquids.
#pragma once

#include "jobs/jobs.h"

// Moves the pixels of one of the automaton's `stacks` down.
DECLARE_KERNEL(sl_fall_stack);
