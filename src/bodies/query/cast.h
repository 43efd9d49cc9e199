// Casting rays and circles against the bodies.
#pragma once

#include "bodies/store/bodies.h"
#include "terrain/ray.h"
#include "terrain/read.h"

enum {
    MAX_CASTS = 128 // at once
};

typedef struct body_cast {
    segment segment;        // within SILT_MAX_RANGE of the origin
    uint32_t mask, ignored; // a slot, or NO_SLOT
    // For a projectile: it meets only what it collides with, and meets it in mid-move.
    const body *shot;
    float slack; // px: how far a body may have come from, and still be met

    // The result. A tie goes to the lower slot.
    double fraction;
    const body *hit;
} body_cast;

// For a cast that is no projectile. It is filled in place, as compilers would build a copy and stall on it.
static inline void cast_init(body_cast *cast, silt_point from, silt_point move, float radius, uint32_t mask)
{
    cast->segment.from = from;
    cast->segment.move = move;
    cast->segment.radius = radius;
    cast->mask = mask;
    cast->ignored = NO_SLOT;
    cast->shot = cast->hit = NULL;
    cast->slack = 0;
    cast->fraction = 1;
}

typedef void body_caster(const bodies *bodies, body_cast *casts, uint32_t count);
body_caster sl_cast_bodies_baseline, sl_cast_bodies_avx2;

static inline void cast_bodies(const bodies *bodies, body_cast *casts, uint32_t count)
{
    PICK_KERNEL(bodies->jobs, sl_cast_bodies)(bodies, casts, count);
}
