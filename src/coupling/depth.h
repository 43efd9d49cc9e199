// How deep a body lies in liquid of either form.
#pragma once

#include "coupling/coupling.h"

typedef struct immersion_depth {
    float depth;       // px of the body's height that lie in liquid
    uint32_t material; // of the lowest liquid that touches it, or air
} immersion_depth;

// Any number of threads may call it at once.
immersion_depth sl_measure_depth(const coupling *coupling, const body *body);
