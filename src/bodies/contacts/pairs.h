// Finding the contacts of the awake bodies.
#pragma once

#include "jobs/jobs.h"

// Finds one band's contacts with bodies and with the terrain. The context is the stepper.
DECLARE_KERNEL(sl_find_contacts);
