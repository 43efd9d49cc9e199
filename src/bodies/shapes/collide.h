// Making the contacts that involve shapes.
#pragma once

#include "jobs/jobs.h"

// Adds those of one band to its contacts, after the pair search, and groups them into manifolds. The context
// is the stepper.
job_function sl_collide_shapes;
