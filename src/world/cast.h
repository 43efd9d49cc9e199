// Casting rays and circles against bodies, terrain and particle liquid together.
#pragma once

#include "bodies/query/cast.h"
#include "world/world.h"

// The terrain masks for some SILT_STOP_ bits.
static inline uint32_t masks_for_stops(uint32_t stops)
{
    return (stops & SILT_STOP_OPAQUE ? 1U << MASK_OPAQUE : 0) |
           (stops & SILT_STOP_SOLID ? 1U << MASK_SOLID : 0) |
           (stops & SILT_STOP_LIQUID ? 1U << MASK_LIQUID : 0);
}

// Finds the first hit of a valid ray.
void sl_world_cast(const silt_world *world, const silt_ray *ray, silt_hit *hit);

// The same for up to MAX_CASTS rays, whose searches among the bodies overlap their cache misses.
void sl_world_cast_many(const silt_world *world, const silt_ray *const *rays, uint32_t count, silt_hit *hits);
