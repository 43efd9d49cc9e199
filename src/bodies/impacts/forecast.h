// Predicting the impacts on the bodies' paths.
#pragma once

#include "bodies/solver/stepper.h"

// Lists the impacts that the step's paths lead to. Those between slow bodies go to their bands, and the rest
// to the stepper's queue, in no order. Returns false if memory runs out.
bool sl_forecast_impacts(stepper *stepper);

// Enters a struck body's new path where other bodies will find it, and appends the impacts that it leads to.
// Returns false if memory runs out.
bool sl_forecast_struck(stepper *stepper, struck_body *struck, forecast_array *found);
