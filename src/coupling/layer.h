// The coupling layer, where pixels, particles and bodies meet. The three simulations do not know each other,
// so all that passes between them is done here. world/step.c lists the phases in their order.
//
// Outside destruction/, the layer sees a body only through bodies/footprint/footprint.h. Each phase searches
// on the pool without writing, and then makes its changes through one batch, in an order that depends on the
// state alone. No phase makes or loses a pixel unless it says so.
#pragma once

#include "coupling/coupling.h"

// The caller has set the pointers to the world's other parts, and zeroed the rest.
void sl_coupling_init(coupling *coupling);
void sl_coupling_free(coupling *coupling);

// Tells the cellular step where the bodies and the particle liquid are.
barrier_source sl_coupling_barriers(const coupling *coupling);
