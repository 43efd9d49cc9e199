// Casting a ray or a circle against the bodies.
#pragma once

#include "bodies/bodies.h"
#include "terrain/collide.h"

typedef struct body_cast {
    segment way;
    uint32_t mask, ignored; // a slot, or NO_SLOT
    // For a projectile: it meets only what it collides with, and meets it in mid-move.
    const body *shot;
    float slack; // px: how far a body may have come from, and still be met

    // The result. The share starts at 1.
    double share;
    const body *hit;
} body_cast;

// The radius is that of the way, which lies within SILT_MAX_RANGE of the origin. A tie goes to the lower
// slot.
typedef void body_caster(const bodies *bodies, body_cast *cast);
body_caster sl_cast_bodies_baseline, sl_cast_bodies_avx2;

static inline void cast_bodies(const bodies *bodies, body_cast *cast)
{
    PICK_KERNEL(bodies->jobs, sl_cast_bodies)(bodies, cast);
}
