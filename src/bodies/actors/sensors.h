// Sensors, which report the bodies that enter and leave them.
#pragma once

#include "bodies/solver/stepper.h"

// Finds the overlaps and appends their events. It runs after all bodies have moved.
void sl_update_sensors(stepper *stepper);
