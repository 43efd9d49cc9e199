// Looking up the impulses that contacts had in the last step, for warm starting.
#pragma once

#include "bodies/store/set.h"

// Returns a body's cached contact with `partner`, or null. The contacts of a body at rest are found in the
// same order in every step, so the index `guess` is usually right.
static inline const cached_contact *find_cached_contact(const body_set *set, const body *body,
                                                        uint32_t partner, uint32_t guess)
{
    if (body->cached_count == 0)
        return NULL;
    const cached_contact *contact_cache = &set->contact_cache.at[body->first_cached];
    if (guess < body->cached_count && contact_cache[guess].partner == partner)
        return &contact_cache[guess];
    for (uint32_t i = 0; i < body->cached_count; i++)
        if (contact_cache[i].partner == partner)
            return &contact_cache[i];
    return NULL;
}
