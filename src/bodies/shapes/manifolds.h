// The solver's phases for manifolds. Each block is a band that has some, and the context is the stepper.
#pragma once

#include "jobs/jobs.h"

// Packs the manifolds into batches and warm starts them. Their bodies must be in the solver.
DECLARE_KERNEL(sl_prepare_manifolds);

// The two passes of a substep, as in solver/solver.h.
DECLARE_KERNEL(sl_solve_manifolds);
DECLARE_KERNEL(sl_relax_manifolds);

// Applies restitution after the last substep, to the points that were hit in this step.
DECLARE_KERNEL(sl_bounce_manifolds);
