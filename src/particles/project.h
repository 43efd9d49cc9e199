// The projection: applying the solved pressure to the faces.
#pragma once

#include "jobs/jobs.h"

// Finds the change of each face's velocity, and records the pressure for the next step.
DECLARE_KERNEL(sl_apply_pressure);

// Extrapolates those changes one face into the air.
DECLARE_KERNEL(sl_extrapolate_changes);
