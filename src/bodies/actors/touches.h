// Reporting the touches that begin and end.
#pragma once

#include "bodies/store/bodies.h"

// Call this once the bodies have moved and their hits have been reported. If memory runs out, the changes are
// reported by a later step.
void sl_update_touches(bodies *bodies);
