// The phases of a step that solve joints, in order. The jobs run as one block, and their context is the
// stepper.
#pragma once

#include "bodies/solver/stepper.h"

// Makes the constraints of the awake joints, adds their bodies to the solver, and warm starts them.
job_function sl_prepare_joints;

// Each substep solves the constraints once with a bias that corrects their error, and once without it.
job_function sl_solve_joints, sl_relax_joints;

// Brings the velocities to the step's end, and stores each joint's force for warm starting the next step.
void sl_finish_joints(const stepper *stepper);

// Destroys and reports the joints whose force exceeded their limit in any substep.
void sl_break_joints(const stepper *stepper);
