// Reporting hits between bodies, and between a body and the terrain.
#pragma once

#include "bodies/solver/stepper.h"

// A hit, as seen from one of its bodies.
typedef struct impact {
    vec normal; // pointing at that body
    float speed, restitution;
    uint32_t material;
} impact;

// Appends a hit event if `subject` asks for them and the impact is fast enough. `other` is null for the
// terrain.
void sl_report_hit(const stepper *stepper, event_array *events, const body *subject, const body *other,
                   impact impact);

// Lists the new hits among one band's contacts, after the solver has run.
job_function sl_report_band_hits;
