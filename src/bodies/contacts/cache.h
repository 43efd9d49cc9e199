// Looking up the impulses that contacts had in the last step, for warm starting.
#pragma once

#include "bodies/store/set.h"

enum {
    // Terrain contacts that share a direction are told apart by multiples of this, which exceeds every
    // octant.
    PARTNER_RANK_STEP = 16
};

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

// Returns a number from 0 to 8 for the compass direction that is nearest to a normal.
static inline uint32_t octant(vec normal)
{
    const float edge = 0.383F; // the sine of 22.5 degrees
    const int32_t column = (normal.x > edge) - (normal.x < -edge) + 1;
    const int32_t row = (normal.y > edge) - (normal.y < -edge) + 1;
    return (uint32_t)(column + 3 * row);
}

// Returns the unit normal that a terrain contact's partner stands for.
static inline vec partner_normal(uint32_t partner)
{
    const uint32_t direction = partner % PARTNER_RANK_STEP;
    const uint32_t column = direction % 3, row = direction / 3;
    return vec_unit_or((vec){(float)column - 1, (float)row - 1}, (vec){0, 0});
}
