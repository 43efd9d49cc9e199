// Continuous collision of shapes with the terrain.
#pragma once

#include "bodies/impacts/paths.h"

// Corrects the motion that the solver, or free flight, gives each shape of one band, so that none passes a
// wall or spins too fast. The context is the stepper.
job_function sl_sweep_shapes;

// Does the same for one awake dynamic shape, and returns true if its motion changed.
bool sl_sweep_shape(const stepper *stepper, band *band, uint32_t index);

// Hands on a corrected motion of an awake body as if the solver had found it.
void sl_store_motion(const stepper *stepper, body *body, uint32_t index, motion motion);
