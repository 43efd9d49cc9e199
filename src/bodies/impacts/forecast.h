// Predicting the impacts on the bodies' paths.
#pragma once

#include "bodies/solver/stepper.h"

// Lists the impacts that the step's paths lead to. Those between slow bodies go to their bands, and the rest
// to the queues of strips, in no order. It also cuts the strips. Returns false if memory runs out.
bool sl_forecast_impacts(stepper *stepper);

// Enters a struck body's new path where other bodies will find it, and appends the impacts that it leads to
// to the strip's queue. A path that is too long for the strip is listed as departed instead. Returns false if
// memory runs out.
bool sl_forecast_struck(const stepper *stepper, strip *strip, struck_body *struck);

// Appends one list to another. Returns false if memory runs out.
bool sl_append_forecasts(heap *heap, forecast_array *to, const forecast_array *from);
