// The cast is cut to the circle around the shape, and brought into the shape's picture. There it takes the
// rows of pixels in the order that it crosses them. A run of pixels in a row is a box, and a circle meets a
// box where its centre meets that box grown by its radius.
#include "bodies/query/shape_cast.h"

#include "bodies/query/shape_distance.h"

// In radians. A turning shape sees a straight path as a curve, which is followed in chords of this angle.
static const float TURN_PER_CHORD = 0.05F;

// A cast touches a corner of the shape, and not a side, if it comes from more than 25 degrees off the side's
// normal. This is the cosine of that. A circle of 2 px sinks no further than so into a stair of pixels.
static const float SIDE_COSINE = 0.9F;

// In px. A smaller circle feels single stairs, so the side that it touches gives its normal, as for a ray.
static const float MIN_ROUNDING_RADIUS = 2;

// A straight path in the picture.
typedef struct chord {
    vec from, move;
    float radius;
    float fraction; // of the first hit so far
    cell pixel;
} chord;

// A range of fractions of a chord.
typedef struct interval {
    float enter, leave;
} interval;

// Narrows an interval to the part in which one coordinate is from `min` to `max`.
static interval clip(interval range, float from, float move, float min, float max)
{
    if (move == 0)
        return from >= min && from < max ? range : (interval){1, 0};
    const float first = (min - from) / move, second = (max - from) / move;
    return (interval){max_f(range.enter, min_f(first, second)), min_f(range.leave, max_f(first, second))};
}

static float enter_box(const chord *chord, vec min, vec max)
{
    const interval across = clip((interval){0, 1}, chord->from.x, chord->move.x, min.x, max.x);
    const interval both = clip(across, chord->from.y, chord->move.y, min.y, max.y);
    return both.enter <= both.leave && both.leave > 0 ? both.enter : INFINITY;
}

static float reach_corner(const chord *chord, vec corner)
{
    const vec to = vec_sub(corner, chord->from);
    const float closing = vec_dot(to, chord->move), speed_squared = vec_dot(chord->move, chord->move);
    const float discriminant = square(chord->radius) * speed_squared - square(vec_cross(to, chord->move));
    if (closing <= 0 || discriminant <= 0)
        return INFINITY;
    return max_f(closing - sqrtf(discriminant), 0) / speed_squared;
}

static void try_run(chord *chord, int32_t x0, int32_t x1, int32_t y)
{
    const vec min = {(float)x0, (float)y}, max = {(float)x1, (float)y + 1};
    const float radius = chord->radius;
    float fraction = enter_box(chord, (vec){min.x - radius, min.y}, (vec){max.x + radius, max.y});
    if (radius > 0) {
        fraction =
            min_f(fraction, enter_box(chord, (vec){min.x, min.y - radius}, (vec){max.x, max.y + radius}));
        const vec corners[] = {min, {max.x, min.y}, max, {min.x, max.y}};
        for (int i = 0; i < 4; i++)
            fraction = min_f(fraction, reach_corner(chord, corners[i]));
    }
    if (fraction <= 1 && fraction < chord->fraction) {
        chord->fraction = fraction;
        chord->pixel = (cell){clamp_i(floor_i(chord->from.x + chord->move.x * fraction), x0, x1 - 1), y};
    }
}

static void try_row(chord *chord, const shape *shape, int32_t y)
{
    const float radius = chord->radius;
    const interval near = clip((interval){0, min_f(chord->fraction, 1)}, chord->from.y, chord->move.y,
                               (float)y - radius, (float)y + 1 + radius);
    if (near.enter > near.leave)
        return;
    const float first = chord->from.x + chord->move.x * near.enter;
    const float second = chord->from.x + chord->move.x * near.leave;
    const int32_t x0 = max_i(floor_i(min_f(first, second) - radius) - 1, shape->bounds.x0);
    const int32_t x1 = min_i(floor_i(max_f(first, second) + radius) + 2, shape->bounds.x1);
    for (int32_t x = x0; x < x1; x += TILE) {
        uint64_t rest = shape_bits(shape, x, y) & bit_span(0, x1 - x);
        for (; rest; rest &= ~lowest_bit_run(rest))
            try_run(chord, x + lowest_bit(rest), x + highest_bit(lowest_bit_run(rest)) + 1, y);
    }
}

static void try_rows(chord *chord, const shape *shape)
{
    const int32_t top =
        max_i(floor_i(chord->from.y + min_f(chord->move.y, 0) - chord->radius), shape->bounds.y0);
    const int32_t bottom =
        min_i(floor_i(chord->from.y + max_f(chord->move.y, 0) + chord->radius) + 1, shape->bounds.y1);
    for (int32_t i = 0; i < bottom - top; i++)
        try_row(chord, shape, chord->move.y < 0 ? bottom - 1 - i : top + i);
}

// Where the circle's centre is at some fraction of the path.
static shape_hit locate(const shape *shape, float angle, const relative_path *path, double fraction)
{
    const vec turn = vec_from_angle(angle - path->turned * (float)(1 - fraction));
    const vec at = {(float)(path->from.x + path->move.x * fraction),
                    (float)(path->from.y + path->move.y * fraction)};
    return (shape_hit){.center = vec_add(vec_unrotate(at, turn), shape->mass.center), .turn = turn};
}

static bool starts_inside(const shape *shape, float radius, shape_hit *start)
{
    start->pixel = (cell){floor_i(start->center.x), floor_i(start->center.y)};
    start->inside = shape_has(shape, start->pixel);
    shape_point nearest;
    if (!start->inside && sl_shape_nearest(shape, start->center, radius, &nearest)) {
        start->pixel = nearest.pixel;
        start->inside = nearest.distance < radius;
    }
    return start->inside;
}

double sl_cast_shape(const bodies *bodies, const body *shaped, const relative_path *path, shape_hit *hit)
{
    const shape *shape = bodies_shape(bodies, shaped->slot);
    const silt_point from = path->from, move = path->move;
    const double length = sqrt(move.x * move.x + move.y * move.y);
    const double reach = (double)(shape->radius + path->radius + 1);
    const double closest = length > 0 ? -(from.x * move.x + from.y * move.y) / length : 0;
    const double enter = closest > reach ? (closest - reach) / length : 0;
    const double leave = closest + reach < length ? (closest + reach) / length : 1;
    *hit = locate(shape, shaped->angle, path, enter);
    if (enter == 0 && starts_inside(shape, path->radius, hit))
        return 0;

    const int32_t chords = 1 + (int32_t)(fabsf(path->turned) * (float)(leave - enter) / TURN_PER_CHORD);
    const double pitch = (leave - enter) / chords;
    for (int32_t i = 0; i < chords && enter < leave; i++) {
        const shape_hit end = locate(shape, shaped->angle, path, enter + pitch * (i + 1));
        chord chord = {hit->center, vec_sub(end.center, hit->center), path->radius, INFINITY, {0, 0}};
        try_rows(&chord, shape);
        if (chord.fraction <= 1) {
            const double fraction = enter + pitch * (i + (double)chord.fraction);
            *hit = locate(shape, shaped->angle, path, fraction);
            hit->pixel = chord.pixel;
            return fraction;
        }
        *hit = end;
    }
    return (double)INFINITY;
}

shape_surface sl_shape_hit_surface(const shape *shape, const shape_hit *hit, float radius, vec direction)
{
    shape_surface surface = {.material = shape_pixel(shape, hit->pixel).material};
    if (hit->inside)
        return surface;
    const vec corner = {(float)hit->pixel.x, (float)hit->pixel.y};
    const vec point = {clamp_f(hit->center.x, corner.x, corner.x + 1),
                       clamp_f(hit->center.y, corner.y, corner.y + 1)};
    const vec out = vec_sub(hit->center, point), back = vec_unrotate(vec_scale(direction, -1), hit->turn);
    const vec normal = sl_shape_smooth_normal(shape, hit->center, radius > 0 ? out : back);
    const bool on_corner = radius >= MIN_ROUNDING_RADIUS && vec_dot(normal, out) < SIDE_COSINE * radius;
    surface.normal = vec_rotate(on_corner ? vec_unit_or(out, normal) : normal, hit->turn);
    if (radius > 0)
        surface.offset = vec_rotate(vec_scale(out, -1), hit->turn);
    return surface;
}
