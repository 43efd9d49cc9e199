// Casting rays and circles against the bodies.
#pragma once

#include "bodies/query/shape_cast.h"
#include "terrain/ray.h"
#include "terrain/read.h"

enum {
    MAX_CASTS = 128 // at once
};

typedef struct body_cast {
    segment segment; // within SILT_MAX_RANGE of the origin
    uint32_t mask;
    uint32_t ignored; // the slot of a body to skip, or NO_SLOT
    // The projectile that is being cast, or null. A projectile hits only the bodies that it collides with,
    // and takes their motion during the step into account.
    const body *projectile;
    float slack;   // px: a body's motion is taken into account if it is no longer than this
    float seconds; // the duration of a projectile's cast

    // The result. A tie goes to the lower slot.
    double fraction;
    const body *hit;
    shape_hit on_shape; // set only if `hit` is a shape
} body_cast;

// Sets up a plain cast. It fills the struct in place, because compilers would build a copy and stall on
// reading it.
static inline void cast_init(body_cast *cast, silt_point from, silt_point move, float radius, uint32_t mask)
{
    cast->segment.from = from;
    cast->segment.move = move;
    cast->segment.radius = radius;
    cast->mask = mask;
    cast->ignored = NO_SLOT;
    cast->projectile = cast->hit = NULL;
    cast->slack = 0;
    cast->fraction = 1;
}

typedef void body_caster(const bodies *bodies, body_cast *casts, uint32_t count);
body_caster sl_cast_bodies_baseline, sl_cast_bodies_avx2;

static inline void cast_bodies(const bodies *bodies, body_cast *casts, uint32_t count)
{
    PICK_KERNEL(bodies->jobs, sl_cast_bodies)(bodies, casts, count);
}
