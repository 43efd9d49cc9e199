// Renewing the contacts of two calm shapes from the corners and edges that touched in the last step, with no
// search. That is most of the work in a heap that has nearly come to rest.
#pragma once

#include "bodies/solver/stepper.h"

// Appends the pair's contacts to `contacts`, at most `room` of them, and its manifolds to the band's. Returns
// false, and adds nothing, if the pair must be searched after all.
bool sl_recycle_contacts(const stepper *stepper, band *band, contact_array *contacts, uint32_t first,
                         uint32_t second, uint32_t room);
