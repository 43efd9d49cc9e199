// Continuous collision of shapes with the terrain.
#pragma once

#include "jobs/jobs.h"

// Corrects the motion that the solver, or free flight, gives each shape of one band, so that none passes a
// wall or spins too fast. The context is the stepper.
job_function sl_sweep_shapes;
