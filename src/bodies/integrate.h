// Moving the awake bodies at the end of a step.
#pragma once

#include "jobs/jobs.h"

// Moves one block of bodies, and fills in that block's advance_report. The context is the stepper.
DECLARE_KERNEL(sl_advance_bodies);
