// Checking bodies that come from a file, so that no later step or call can stumble over them.
#pragma once

#include "bodies/store/records.h"

// Checks that a file's slots are safe to place. `contact_count` is the number of cached contacts that it has.
silt_status sl_validate_slot_records(const bodies *bodies, const slot_record *records, uint32_t count,
                                     uint32_t contact_count);

// Checks the bodies and their components, once all are in place.
silt_status sl_validate_bodies(const bodies *bodies);
