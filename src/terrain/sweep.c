// A moving circle against pixels, exactly. The path is taken in short legs, most of which the summaries
// clear. In the rest, each run of set bits in a row is a box, and the circle's centre is cast against that
// box grown by the radius.
#include "terrain/sweep.h"

#include "terrain/window.h"

// A leg is at most this many px long, or one radius if that is more. The box around a longer diagonal leg
// would hold many pixels that the circle never comes near.
static const float LEG_LENGTH = 16;

// Px added to the radius when choosing the pixels to test, so that rounding cannot leave out one that is
// touched.
static const float SEARCH_MARGIN = 0.01F;

// Times of impact are fractions of a leg. NEVER is a miss. A hit counts up to just past the end of a leg, so
// that rounding cannot lose one between two legs.
static const float NEVER = 2;
static const float END_OF_LEG = 1.0001F;

// The sweep of one leg, in coordinates whose origin is the corner of the pixel that it starts in.
typedef struct leg {
    vec start, move;
    float radius;
    cell origin;
    sweep_hit hit; // its fraction is END_OF_LEG until something is hit
} leg;

// Returns the time at which the centre comes within the radius of a point.
static float time_to_corner(const leg *leg, vec corner)
{
    const vec offset = vec_sub(leg->start, corner);
    const float closing = -vec_dot(offset, leg->move), gap = vec_dot(offset, offset) - square(leg->radius);
    const float discriminant = square(closing) - vec_dot(leg->move, leg->move) * gap;
    return closing > 0 && discriminant >= 0 ? gap / (closing + sqrtf(discriminant)) : NEVER;
}

// Returns the time at which the centre comes within the radius of the nearer of two opposite faces. The faces
// lie at `min.x` and `max.x`, and run along y.
static float time_to_face(vec start, vec move, float radius, vec min, vec max)
{
    const float gap = move.x > 0 ? min.x - radius - start.x : start.x - max.x - radius;
    if (gap < 0 || gap >= 2 * fabsf(move.x))
        return NEVER;
    const float fraction = gap / fabsf(move.x), y = start.y + fraction * move.y;
    return y >= min.y && y <= max.y ? fraction : NEVER;
}

static vec transposed(vec a)
{
    return (vec){a.y, a.x};
}

static vec offset_from_box(vec point, vec min, vec max)
{
    return (vec){point.x - clamp_f(point.x, min.x, max.x), point.y - clamp_f(point.y, min.y, max.y)};
}

static float time_to_box(const leg *leg, vec min, vec max)
{
    const vec offset = offset_from_box(leg->start, min, max);
    if (vec_dot(offset, leg->move) >= 0 && vec_dot(offset, offset) > 0)
        return NEVER; // the distance to a convex shape never shrinks again once it has stopped shrinking
    if (vec_dot(offset, offset) <= square(leg->radius))
        return 0;
    float fraction = min_f(time_to_face(leg->start, leg->move, leg->radius, min, max),
                           time_to_face(transposed(leg->start), transposed(leg->move), leg->radius,
                                        transposed(min), transposed(max)));
    fraction = min_f(fraction, min_f(time_to_corner(leg, min), time_to_corner(leg, max)));
    return min_f(fraction,
                 min_f(time_to_corner(leg, (vec){min.x, max.y}), time_to_corner(leg, (vec){max.x, min.y})));
}

static void sweep_run(leg *leg, int32_t x0, int32_t x1, int32_t y)
{
    const vec min = {(float)x0, (float)y}, max = {(float)x1, (float)y + 1};
    const float fraction = time_to_box(leg, min, max);
    if (fraction >= leg->hit.fraction)
        return;
    const vec center = vec_add_scaled(leg->start, leg->move, fraction);
    const vec backward = vec_unit_or(vec_scale(leg->move, -1), (vec){0, -1});
    leg->hit = (sweep_hit){fraction,
                           vec_unit_or(offset_from_box(center, min, max), backward),
                           {leg->origin.x + clamp_i(floor_i(center.x), x0, x1 - 1), leg->origin.y + y}};
}

// The box that a leg's centre stays in, and how far from it pixels are tested.
typedef struct leg_bounds {
    vec min, max;
    float reach;
} leg_bounds;

// Sweeps against the pixels of a row. `window_row` has them from `left` on, or is null if they must be read.
static inline void sweep_row(const terrain *terrain, mask_kind mask, leg *leg, const leg_bounds *bounds,
                             cell left, const uint64_t *window_row)
{
    const int32_t y = left.y;
    const float dy = max_f(max_f((float)y - bounds->max.y, bounds->min.y - (float)y - 1), 0);
    const float half = sqrtf(max_f(square(bounds->reach) - square(dy), 0));
    const int32_t row_end = floor_i(bounds->max.x + half) + 1;
    for (int32_t x = floor_i(bounds->min.x - half); x < row_end; x += 64) {
        uint64_t bits = window_row ? *window_row >> (x - left.x)
                                   : terrain_bits(terrain, mask, leg->origin.x + x, leg->origin.y + y);
        for (bits &= bit_span(0, row_end - x); bits;) {
            const uint64_t run = lowest_bit_run(bits);
            sweep_run(leg, x + lowest_bit(run), x + highest_bit(run) + 1, y);
            bits ^= run;
        }
    }
}

static void sweep_leg(const terrain *terrain, mask_kind mask, leg *leg)
{
    const vec end = vec_add(leg->start, leg->move);
    const vec min = {min_f(leg->start.x, end.x), min_f(leg->start.y, end.y)};
    const vec max = {max_f(leg->start.x, end.x), max_f(leg->start.y, end.y)};
    const leg_bounds bounds = {min, max, leg->radius + SEARCH_MARGIN};
    const box local = {floor_i(min.x - bounds.reach), floor_i(min.y - bounds.reach),
                       floor_i(max.x + bounds.reach) + 1, floor_i(max.y + bounds.reach) + 1};
    const cell origin = leg->origin;
    const box pixels = {origin.x + local.x0, origin.y + local.y0, origin.x + local.x1, origin.y + local.y1};
    if (!sl_terrain_may_have(terrain, 1U << mask, pixels))
        return;
    if (local.x1 - local.x0 >= WINDOW_WIDTH || local.y1 - local.y0 > WINDOW_HEIGHT) {
        for (int32_t y = local.y0; y < local.y1; y++)
            sweep_row(terrain, mask, leg, &bounds, (cell){local.x0, y}, NULL);
        return;
    }
    uint64_t rows[WINDOW_HEIGHT];
    sl_terrain_read_window(terrain, mask, pixels, rows);
    EACH_BIT (row, occupied_rows(rows, local.y1 - local.y0))
        sweep_row(terrain, mask, leg, &bounds, (cell){local.x0, local.y0 + row}, &rows[row]);
}

bool sl_terrain_sweep(const terrain *terrain, mask_kind mask, position start, vec move, float radius,
                      sweep_hit *hit)
{
    const int32_t legs = 1 + (int32_t)(vec_length(move) / max_f(LEG_LENGTH, radius));
    const vec stride = vec_scale(move, 1 / (float)legs);
    for (int32_t i = 0; i < legs; i++) {
        leg leg = {position_fraction(start), stride, radius, position_pixel(start), {.fraction = END_OF_LEG}};
        sweep_leg(terrain, mask, &leg);
        if (leg.hit.fraction < END_OF_LEG) {
            *hit = leg.hit;
            hit->fraction = min_f(((float)i + leg.hit.fraction) / (float)legs, 1);
            return true;
        }
        start = position_add(start, stride);
    }
    return false;
}
