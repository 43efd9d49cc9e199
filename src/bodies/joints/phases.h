// The phases of a step that solve joints, in order. Each block is one of plan.h, and the context is the
// stepper.
#pragma once

#include "jobs/jobs.h"

// Makes the rows of the awake joints, and warm starts them.
job_function sl_prepare_joints;

// Each substep solves the rows once with a bias that corrects their error, and once without it.
job_function sl_solve_joints, sl_relax_joints;

// Brings the velocities to the step's end, and stores each joint's forces for warm starting the next step.
job_function sl_finish_joints;
