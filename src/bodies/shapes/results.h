// What the solver leaves of the contacts of shapes: their cached impulses, and their hits.
#pragma once

#include "bodies/contacts/hits.h"

// Writes the impulses of a band's manifolds to the contact cache.
void sl_store_manifolds(const stepper *stepper, const band *band);

// Appends the new hits among a band's manifolds to its events, one for each pair of bodies.
void sl_report_manifold_hits(const stepper *stepper, band *band);

// Does what sl_report_hit does, for a hit at a point. `response` is the speed that a unit impulse gives
// there.
void sl_report_hit_at(const stepper *stepper, event_array *events, const body *subject, const body *other,
                      impact impact, position point, float response);
