// Reading the fields of eight bodies into vectors, and writing them back.
#pragma once

#include "base/lanes.h"
#include "bodies/store/set.h"

typedef struct vec8 {
    f32x8 x, y;
} vec8;

LANE_FUNCTION f32x8 dot8(vec8 a, vec8 b)
{
    return a.x * b.x + a.y * b.y;
}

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

// Adds a displacement to a coordinate that is given in that way. It rounds exactly as position_add does.
LANE_FUNCTION void add_to_coordinate(f32x8 *whole, f32x8 *fraction, f32x8 move)
{
    const float half_word = 0x1p16F;
    const i32x8 pixels = to_int(move);
    const f32x8 rest = (move - to_float(pixels)) * half_word;
    const i32x8 high = to_int(rest), low = to_int((rest - to_float(high)) * half_word);
    const u32x8 old = (u32x8)*fraction, sum = old + ((u32x8)high << 16) + (u32x8)low;
    const i32x8 borrows = (high | low) >> 31,
                carries = less_i((i32x8)sum ^ INT32_MIN, (i32x8)old ^ INT32_MIN);
    *fraction = (f32x8)sum;
    *whole = (f32x8)((u32x8)*whole + (u32x8)pixels + (u32x8)(borrows - carries));
}

// Where the fields lie in a body's last word, which begins with `cached_count`.
enum {
    STILL_STEPS_SHIFT = 8,
    FLAGS_SHIFT = 16
};

_Static_assert(offsetof(body, moved) == 40 && offsetof(body, cached_count) == 60 &&
                   offsetof(body, still_steps) == 61,
               "a body is written as four vectors of four words");

// Reads the four words at `offset` bytes in each of eight consecutive bodies.
LANE_FUNCTION quad load_body_quad(const body *first, size_t offset)
{
    const void *const bodies[LANES] = {first,     first + 1, first + 2, first + 3,
                                       first + 4, first + 5, first + 6, first + 7};
    return gather_quad_at(bodies, offset);
}

LANE_FUNCTION void store_body_quad(body *first, size_t offset, quad fields)
{
    f32x4 rows[LANES];
    store_quad(rows, fields);
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++)
        memcpy((char *)&first[lane] + offset, &rows[lane], sizeof *rows);
}
