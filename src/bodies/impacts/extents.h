// Widening the pair search by each body's motion.
#pragma once

#include "jobs/jobs.h"

// Sets the extents of one band's bodies and columns, and lists those bodies that the pair search cannot
// cover. The context is the stepper.
DECLARE_KERNEL(sl_measure_extents);
