// Reading the fields of eight bodies into vectors.
#pragma once

#include "base/lanes.h"
#include "bodies/store/set.h"

typedef struct vec8 {
    f32x8 x, y;
} vec8;

_Static_assert(offsetof(body, velocity) == 16 && offsetof(body, radius) == 32 && offsetof(body, slot) == 48 &&
                   offsetof(body, flags) == 62,
               "a body is read as four vectors of four words");

// The fields of eight bodies. The compiler drops the loads of those that go unused.
typedef struct body_lanes {
    quad place; // the fraction and the whole pixels of x, and then of y, as bits
    vec8 velocity;
    f32x8 radius, inverse_mass;
    i32x8 slot, category, flags;
} body_lanes;

LANE_FUNCTION body_lanes gather_body_lanes(const void *const bodies[LANES])
{
    const quad motion = gather_quad_at(bodies, offsetof(body, velocity)),
               size = gather_quad_at(bodies, offsetof(body, radius)),
               tags = gather_quad_at(bodies, offsetof(body, slot));
    return (body_lanes){gather_quad_at(bodies, offsetof(body, at)),
                        {motion.x, motion.y},
                        size.x,
                        size.y,
                        (i32x8)tags.x,
                        (i32x8)tags.y,
                        (i32x8)((u32x8)tags.w >> 16)};
}

// Subtracts two coordinates that are each given as a word of whole pixels and a word of fraction.
LANE_FUNCTION f32x8 subtract_coordinates(f32x8 whole_a, f32x8 fraction_a, f32x8 whole_b, f32x8 fraction_b)
{
    return to_float((i32x8)whole_a - (i32x8)whole_b) +
           to_float((i32x8)((u32x8)fraction_a >> 1) - (i32x8)((u32x8)fraction_b >> 1)) * (2 / POSITION_ONE);
}

// Returns the vectors from the centres of some bodies to those of others.
LANE_FUNCTION vec8 offsets_between(const body_lanes *from, const body_lanes *to)
{
    const quad a = from->place, b = to->place;
    return (vec8){subtract_coordinates(b.y, b.x, a.y, a.x), subtract_coordinates(b.w, b.z, a.w, a.z)};
}
