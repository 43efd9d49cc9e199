// Advancing the bodies by one step.
#pragma once

#include "bodies/store/bodies.h"

// If memory runs out, the bodies stay where they are.
void sl_bodies_step(bodies *bodies, const step_rules *rules);

// Visits the bodies that moved among loose pixels in the last step, or are about to, in a fixed order.
void sl_bodies_visit_coupled(const bodies *bodies, body_visitor *visit, void *context);
