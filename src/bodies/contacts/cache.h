// Looking up the impulses that contacts had in the last step, for warm starting.
#pragma once

#include "base/lane_list.h"
#include "bodies/store/set.h"

enum {
    // Terrain contacts that share a direction are told apart by multiples of this, which exceeds every
    // octant.
    PARTNER_RANK_STEP = 16,
    EARLY_CONTACTS = 6 // few bodies in a crowd own more
};

// Looks for `partner` among a body's first EARLY_CONTACTS cached contacts, all at once. Returns its index
// among them, or at least their number if it is not found there or the cache ends too soon after them.
LANE_FUNCTION uint32_t find_early_contact(const cached_contact *cache, uint32_t capacity, const body *body,
                                          uint32_t partner)
{
    enum {
        WORDS = sizeof *cache / sizeof(uint32_t),
        PARTNER_WORDS = 0x111111 // a bit for the first word of each
    };
    if ((uint64_t)body->first_cached + EARLY_CONTACTS > capacity)
        return EARLY_CONTACTS;
    const cached_contact *early = &cache[body->first_cached];
    uint64_t equal = 0;
    for (uint32_t i = 0; i < EARLY_CONTACTS; i += LANES / WORDS)
        equal |= lane_bits(equal_i(load8_i(&early[i]), splat_i((int32_t)partner))) << (i * WORDS);
    const uint32_t end = min_u(body->cached_count, EARLY_CONTACTS) * WORDS;
    return (uint32_t)lowest_bit((equal & PARTNER_WORDS & (bit((int32_t)end) - 1)) | bit(63)) / WORDS;
}

// Returns a body's cached contact with `partner`, or null.
static inline const cached_contact *find_cached_contact(const body_set *set, const body *body,
                                                        uint32_t partner)
{
    if (body->cached_count == 0)
        return NULL;
    const cached_contact *contact_cache = &set->contact_cache.at[body->first_cached];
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
