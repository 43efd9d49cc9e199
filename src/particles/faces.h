// The velocities and the coefficients on the faces of the grid.
#pragma once

#include "jobs/jobs.h"

// Divides the transferred sums into face velocities and liquid fractions.
DECLARE_KERNEL(sl_find_face_velocities);

// Finds the face coefficients of the pressure equation, and warm starts the pressure.
DECLARE_KERNEL(sl_find_coefficients);
