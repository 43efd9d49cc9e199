// Checking components that were read from a file.
#pragma once

#include "bodies/store/bodies.h"

// Returns true if every component is safe to use. The bodies must already be in place.
bool sl_components_are_valid(const bodies *bodies);
