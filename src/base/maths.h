// Scalars, bits, vectors, positions and boxes. Every operation here is exactly rounded, or built from ones
// that are, so it gives the same bits on every machine.
#pragma once

#include <silt/core.h>

#include <math.h>

#define PI 3.14159265358979F

static inline int32_t min_i(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t max_i(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

static inline int32_t clamp_i(int32_t value, int32_t min, int32_t max)
{
    return min_i(max_i(value, min), max);
}

static inline uint32_t min_u(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static inline uint32_t max_u(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static inline float min_f(float a, float b)
{
    return a < b ? a : b;
}

static inline float max_f(float a, float b)
{
    return a > b ? a : b;
}

static inline float clamp_f(float value, float min, float max)
{
    return min_f(max_f(value, min), max);
}

static inline float square(float value)
{
    return value * value;
}

static inline int32_t floor_i(float value)
{
    const int32_t whole = (int32_t)value;
    return whole - (value < (float)whole);
}

static inline uint32_t divide_up(uint32_t count, uint32_t size)
{
    return (count + size - 1) / size;
}

// Returns `value` if the condition holds and otherwise 0, without a branch. Compilers turn `?:` into a
// branch, which a binary search would mispredict.
static inline uint32_t only_if(bool condition, uint32_t value)
{
    return value & -(uint32_t)condition;
}

// Bits

static inline uint64_t bit(int32_t index)
{
    return UINT64_C(1) << index;
}

static inline int32_t lowest_bit(uint64_t bits)
{
    return __builtin_ctzll(bits);
}

static inline int32_t highest_bit(uint64_t bits)
{
    return 63 - __builtin_clzll(bits);
}

static inline int32_t count_bits(uint64_t bits)
{
#if defined(__x86_64__) && !defined(__POPCNT__)
    // Without the instruction, the builtin is a call into the compiler's library.
    bits -= bits >> 1 & UINT64_C(0x5555555555555555);
    bits = (bits & UINT64_C(0x3333333333333333)) + (bits >> 2 & UINT64_C(0x3333333333333333));
    return (int32_t)(((bits + (bits >> 4)) & UINT64_C(0x0f0f0f0f0f0f0f0f)) * UINT64_C(0x0101010101010101) >>
                     56);
#else
    return __builtin_popcountll(bits);
#endif
}

// The bits from `first` up to but without `end`. Both may lie outside the word.
static inline uint64_t bit_span(int32_t first, int32_t end)
{
    first = max_i(first, 0);
    end = min_i(end, 64);
    return first < end ? (UINT64_MAX >> (64 - (end - first))) << first : 0;
}

// The lowest run of consecutive set bits. `bits` must not be zero.
static inline uint64_t lowest_bit_run(uint64_t bits)
{
    return bits & ~(bits + bit(lowest_bit(bits)));
}

// Flood fill within one word: returns the runs of set bits in `within` that contain a bit of `seeds`.
static inline uint64_t runs_touching(uint64_t seeds, uint64_t within)
{
    uint64_t filled = seeds & within;
    filled |= ((filled + within) ^ within) & within; // the carry runs upward
    for (int32_t shift = 1; shift < 64; shift *= 2) {
        filled |= (filled >> shift) & within;
        within &= within >> shift;
    }
    return filled;
}

// Runs the statement that follows with `index` at each set bit, lowest first. `break` does not end it.
#define EACH_BIT(index, bits)                                                                                \
    for (uint64_t index##_rest = (bits); index##_rest; index##_rest &= index##_rest - 1)                     \
        for (int32_t index = lowest_bit(index##_rest), index##_once = 1; index##_once; index##_once = 0)

// Vectors

typedef silt_vec vec;

static inline vec vec_add(vec a, vec b)
{
    return (vec){a.x + b.x, a.y + b.y};
}

static inline vec vec_sub(vec a, vec b)
{
    return (vec){a.x - b.x, a.y - b.y};
}

static inline vec vec_scale(vec a, float factor)
{
    return (vec){a.x * factor, a.y * factor};
}

// a + b * factor
static inline vec vec_add_scaled(vec a, vec b, float factor)
{
    return (vec){a.x + b.x * factor, a.y + b.y * factor};
}

static inline float vec_dot(vec a, vec b)
{
    return a.x * b.x + a.y * b.y;
}

static inline float vec_length(vec a)
{
    return sqrtf(vec_dot(a, a));
}

// A quarter turn clockwise on screen.
static inline vec vec_perp(vec a)
{
    return (vec){-a.y, a.x};
}

static inline vec vec_clamp(vec a, float max)
{
    return (vec){clamp_f(a.x, -max, max), clamp_f(a.y, -max, max)};
}

// The direction of a vector shorter than this is mostly rounding error.
#define MIN_NORMALIZABLE_LENGTH 1e-6F

// Normalizes `a`, or returns `fallback` if it is too short to have a direction.
static inline vec vec_unit_or(vec a, vec fallback)
{
    const float length = vec_length(a);
    return length > MIN_NORMALIZABLE_LENGTH ? vec_scale(a, 1 / length) : fallback;
}

// Brings an angle into -pi to pi.
static inline float wrap_angle(float angle)
{
    return fabsf(angle) <= PI ? angle : angle - 2 * PI * floorf(angle / (2 * PI) + 0.5F);
}

// Returns the unit vector at an angle, accurate to 1e-6. The C library's sine differs between systems, so
// this evaluates the Taylor series at a quarter of the angle and then doubles the angle twice.
static inline vec vec_from_angle(float angle)
{
    const float quarter = wrap_angle(angle) / 4;
    const float q2 = quarter * quarter;
    vec unit = {1 - q2 / 2 * (1 - q2 / 12 * (1 - q2 / 30 * (1 - q2 / 56))),
                quarter * (1 - q2 / 6 * (1 - q2 / 20 * (1 - q2 / 42 * (1 - q2 / 72))))};
    for (int doubling = 0; doubling < 2; doubling++)
        unit = (vec){unit.x * unit.x - unit.y * unit.y, 2 * unit.x * unit.y};
    return unit;
}

// A position is in 32.32 fixed point, so the far corner of a world is exactly as precise as the origin.

typedef struct position {
    int64_t x, y;
} position;

#define POSITION_ONE 4294967296.0F

static inline position position_from_point(silt_point point)
{
    return (position){(int64_t)(point.x * (double)POSITION_ONE), (int64_t)(point.y * (double)POSITION_ONE)};
}

static inline silt_point position_to_point(position at)
{
    return (silt_point){(double)at.x / (double)POSITION_ONE, (double)at.y / (double)POSITION_ONE};
}

static inline position position_add(position at, vec offset)
{
    return (position){at.x + (int64_t)(offset.x * POSITION_ONE), at.y + (int64_t)(offset.y * POSITION_ONE)};
}

static inline vec position_sub(position a, position b)
{
    return (vec){(float)(a.x - b.x) * (1 / POSITION_ONE), (float)(a.y - b.y) * (1 / POSITION_ONE)};
}

// A pixel's coordinates, or a tile's.
typedef struct cell {
    int32_t x, y;
} cell;

static inline cell position_pixel(position at)
{
    return (cell){(int32_t)(at.x >> 32), (int32_t)(at.y >> 32)};
}

// Returns a position's offset from the corner of its pixel. It keeps the 24 bits that a float holds exactly,
// so it never rounds up to 1.
static inline vec position_fraction(position at)
{
    return (vec){(float)((uint32_t)at.x >> 8) * 0x1p-24F, (float)((uint32_t)at.y >> 8) * 0x1p-24F};
}

static inline position pixel_corner(cell pixel)
{
    return (position){pixel.x * (INT64_C(1) << 32), pixel.y * (INT64_C(1) << 32)};
}

static inline position pixel_center(cell pixel)
{
    return position_add(pixel_corner(pixel), (vec){0.5F, 0.5F});
}

// Boxes

// The cells [x0, x1) x [y0, y1).
typedef struct box {
    int32_t x0, y0, x1, y1;
} box;

static inline bool box_is_empty(box a)
{
    return a.x0 >= a.x1 || a.y0 >= a.y1;
}

static inline box box_intersect(box a, box b)
{
    return (box){max_i(a.x0, b.x0), max_i(a.y0, b.y0), min_i(a.x1, b.x1), min_i(a.y1, b.y1)};
}

static inline box box_union(box a, box b)
{
    return (box){min_i(a.x0, b.x0), min_i(a.y0, b.y0), max_i(a.x1, b.x1), max_i(a.y1, b.y1)};
}

static inline box box_grow(box a, int32_t margin)
{
    return (box){a.x0 - margin, a.y0 - margin, a.x1 + margin, a.y1 + margin};
}

static inline bool box_contains(box outer, box inner)
{
    return inner.x0 >= outer.x0 && inner.y0 >= outer.y0 && inner.x1 <= outer.x1 && inner.y1 <= outer.y1;
}

static inline bool box_holds(box a, cell at)
{
    return at.x >= a.x0 && at.y >= a.y0 && at.x < a.x1 && at.y < a.y1;
}

static inline box cell_box(cell at)
{
    return (box){at.x, at.y, at.x + 1, at.y + 1};
}

// Returns a box that contains every pixel within `reach` px of a position.
static inline box box_around(position at, float reach)
{
    return box_grow(cell_box(position_pixel(at)), (int32_t)reach + 1);
}
