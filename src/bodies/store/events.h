// Lists of events. Each block of a phase appends to a list of its own. The lists are then joined and sorted,
// so that the order does not depend on the threads.
#pragma once

#include "bodies/store/bodies.h"

// Returns an event at the centre of `subject`. `other` may be null.
silt_event sl_bodies_event(const bodies *bodies, uint32_t kind, const body *subject, const body *other);

// Appends one list to another, or leaves it as it is if memory runs out.
void sl_append_events(heap *heap, event_array *to, const event_array *from);

// Sorts a list by kind, and then by body id.
void sl_sort_events(bodies *bodies, event_array *events);

// Puts the step's events in their final order.
void sl_bodies_sort_events(bodies *bodies);
