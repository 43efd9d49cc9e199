// The phases of one substep, in order. Each block is a band, and the context is the stepper.
#pragma once

#include "jobs/jobs.h"

// Integrates the velocities and warm starts the contacts and joints.
DECLARE_KERNEL(sl_accelerate_band);

// Solves the contacts along their normals, with a bias that pushes overlaps apart.
DECLARE_KERNEL(sl_solve_band);

// Integrates the position deltas.
DECLARE_KERNEL(sl_move_band);

// Solves the contacts again without the bias, and applies friction and rolling resistance.
DECLARE_KERNEL(sl_relax_band);
