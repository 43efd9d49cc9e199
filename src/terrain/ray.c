// Rays and long casts through the pixels. A ray crosses each empty sector, chunk, tile or sub-cell in one
// step, and a circle is swept only along the parts that the summaries do not clear.
#include "terrain/ray.h"

#include "terrain/contact.h"
#include "terrain/overlap.h"
#include "terrain/sweep.h"

enum {
    CHUNK = TILE * CHUNK_TILES,
    SECTOR = CHUNK * SECTOR_CHUNKS,
    GRADIENT_RADIUS = 3, // px: the patch that tells a floor from a wall
    SWEEP_LENGTH = CHUNK // px swept at a time, so that floats stay precise and empty parts are skipped
};

// The part of a segment that lies in a box. Its ends are fractions of the whole.
typedef struct interval {
    double enter, leave;
    vec entry_normal, exit_normal; // pointing back along the segment; zero for an end of it
} interval;

static void clip_axis(interval *interval, double from, double move, double min, double max, vec axis)
{
    if ((from > min) & (from < max) & (from + move > min) & (from + move < max))
        return;
    if (move == 0) {
        interval->leave = from >= min && from <= max ? interval->leave : -1;
        return;
    }
    const double enter = ((move > 0 ? min : max) - from) / move;
    const double leave = ((move > 0 ? max : min) - from) / move;
    const vec back = vec_scale(axis, move > 0 ? -1 : 1);
    if (enter > interval->enter) {
        interval->enter = enter;
        interval->entry_normal = back;
    }
    if (leave < interval->leave) {
        interval->leave = leave;
        interval->exit_normal = back;
    }
}

static interval clip(const segment *segment, box bounds, double margin, double limit)
{
    interval interval = {.leave = limit};
    clip_axis(&interval, segment->from.x, segment->move.x, bounds.x0 - margin, bounds.x1 + margin,
              (vec){1, 0});
    clip_axis(&interval, segment->from.y, segment->move.y, bounds.y0 - margin, bounds.y1 + margin,
              (vec){0, 1});
    return interval;
}

typedef struct ray_filter {
    const terrain *terrain;
    uint32_t masks;
} ray_filter;

static inline int32_t empty_square_in_terrain(const void *context, cell at)
{
    const uint32_t masks = ((const ray_filter *)context)->masks;
    const terrain *terrain = ((const ray_filter *)context)->terrain;
    if (!terrain->sectors[(uint32_t)(at.y + CHUNK) / SECTOR * DIRECTORY_SECTORS +
                          (uint32_t)(at.x + CHUNK) / SECTOR])
        return SECTOR;
    const tile *tile = terrain_tile(terrain, at.x >> TILE_SHIFT, at.y >> TILE_SHIFT);
    if (!tile)
        return CHUNK;
    const int32_t x = at.x & (TILE - 1), y = at.y & (TILE - 1);
    uint64_t summary = 0, row = 0;
    EACH_BIT (mask, masks)
        summary |= tile->page->summary[mask];
    if (!summary)
        return TILE;
    if (!(summary >> subcell_index(x, y) & 1))
        return SUBCELL;
    EACH_BIT (mask, masks)
        row |= tile->page->masks[mask][y];
    return !(row >> x & 1);
}

// A ray's progress along one axis.
typedef struct axis {
    double from, move, rate; // `rate` is the fraction of the segment per px
    int32_t at, last;        // the pixel that it is in, and the last of the empty square
} axis;

static int32_t pixel_at(const axis *axis, double fraction, int32_t a, int32_t b)
{
    // Truncation rounds down here, as anything negative is clamped away.
    return clamp_i((int32_t)(axis->from + axis->move * fraction), min_i(a, b), max_i(a, b));
}

static axis start_axis(double from, double move, double fraction, int32_t size)
{
    axis axis = {from, move, move != 0 ? 1 / move : 0, 0, 0};
    axis.at = pixel_at(&axis, fraction, 0, size - 1);
    return axis;
}

// Returns the fraction at which the ray leaves the empty square of `side` px along this axis.
static double leave_square(axis *axis, int32_t side)
{
    // Sectors begin one chunk before the world.
    axis->last = ((axis->at + CHUNK) & -side) - CHUNK + (int32_t)only_if(axis->move > 0, (uint32_t)side - 1);
    return axis->move != 0 ? (axis->last + (axis->move > 0) - axis->from) * axis->rate : HUGE_VAL;
}

// Moves the ray out of the empty square along `leaving`, and returns the normal of the face that it crosses.
static float enter_next_square(axis *leaving, axis *other, double fraction)
{
    const int32_t direction = leaving->move > 0 ? 1 : -1;
    leaving->at = leaving->last + direction;
    other->at = pixel_at(other, fraction, other->at, other->last);
    return (float)-direction;
}

// It moves along one axis at a time, so it cannot slip between pixels that touch at a corner.
static inline __attribute__((always_inline)) bool walk_ray(box bounds, empty_square_function *empty_square,
                                                           const void *context, const segment *segment,
                                                           interval interval, terrain_hit *hit)
{
    axis x = start_axis(segment->from.x, segment->move.x, interval.enter, bounds.x1);
    axis y = start_axis(segment->from.y, segment->move.y, interval.enter, bounds.y1);
    vec face = interval.entry_normal;
    bool at_start = interval.enter == 0;
    for (double fraction = interval.enter; fraction <= interval.leave; at_start = false) {
        const cell at = {x.at, y.at};
        if (!box_holds(bounds, at))
            return false;
        const int32_t side = empty_square(context, at);
        if (side == 0) {
            *hit = (terrain_hit){fraction, face, at, at_start};
            return true;
        }
        const double across = leave_square(&x, side), down = leave_square(&y, side);
        fraction = across < down ? across : down;
        if (fraction <= interval.leave)
            face = across < down ? (vec){enter_next_square(&x, &y, fraction), 0}
                                 : (vec){0, enter_next_square(&y, &x, fraction)};
    }
    return false;
}

bool sl_cast_through(box bounds, empty_square_function *empty_square, const void *context,
                     const segment *segment, double limit, terrain_hit *hit)
{
    const interval interval = clip(segment, bounds, 0, limit);
    return interval.enter <= interval.leave &&
           walk_ray(bounds, empty_square, context, segment, interval, hit);
}

static bool sweep_part(const terrain *terrain, uint32_t masks, const segment *segment, double enter,
                       double leave, terrain_hit *hit)
{
    const position start = position_from_point(segment_point(segment, enter));
    const position end = position_from_point(segment_point(segment, leave));
    if (!sl_terrain_may_have(terrain, masks,
                             box_union(box_around(start, segment->radius), box_around(end, segment->radius))))
        return false;
    sweep_hit first = {.fraction = 2}, next;
    EACH_BIT (mask, masks)
        if (sl_terrain_sweep(terrain, (mask_kind)mask, start, position_sub(end, start), segment->radius,
                             &next) &&
            next.fraction < first.fraction)
            first = next;
    if (first.fraction > 1)
        return false;
    *hit = (terrain_hit){enter + (leave - enter) * (double)first.fraction, first.normal, first.pixel, false};
    return true;
}

static bool walk_circle(const terrain *terrain, uint32_t masks, const segment *segment, interval interval,
                        terrain_hit *hit)
{
    cell pixel;
    EACH_BIT (mask, masks) {
        if (sl_terrain_overlaps(terrain, (mask_kind)mask, position_from_point(segment->from), segment->radius,
                                &pixel)) {
            *hit = (terrain_hit){.pixel = pixel, .inside = true};
            return true;
        }
    }
    const double span = interval.leave - interval.enter;
    const int32_t parts =
        1 + (int32_t)((fabs(segment->move.x) + fabs(segment->move.y)) * span / SWEEP_LENGTH);
    for (int32_t i = 0; i < parts; i++)
        if (sweep_part(terrain, masks, segment, interval.enter + span * i / parts,
                       interval.enter + span * (i + 1) / parts, hit))
            return true;
    return false;
}

static __attribute__((noinline)) bool cast_in_full(const terrain *terrain, uint32_t masks,
                                                   const segment *segment, double limit, terrain_hit *hit)
{
    const cell beyond = {-1, -1};
    const bool walls = terrain->walled && masks & (1 << MASK_SOLID | 1 << MASK_OPAQUE);
    const interval enclosed = walls ? clip(segment, terrain->enclosure, (double)-segment->radius, limit)
                                    : (interval){.leave = limit};
    if (enclosed.enter > enclosed.leave || enclosed.enter > 0) {
        *hit = (terrain_hit){.pixel = beyond, .inside = true};
        return true;
    }
    const interval inside = walls && !terrain->leaky
                                ? enclosed
                                : clip(segment, terrain->bounds, (double)segment->radius, enclosed.leave);
    if (masks && inside.enter <= inside.leave &&
        (segment->radius > 0 ? walk_circle(terrain, masks, segment, inside, hit)
                             : walk_ray(terrain->bounds, empty_square_in_terrain,
                                        &(ray_filter){terrain, masks}, segment, inside, hit)))
        return true;
    if (enclosed.leave >= limit)
        return false;
    *hit = (terrain_hit){enclosed.leave, enclosed.exit_normal, beyond, false};
    return true;
}

// A short ray in the open mostly ends in the empty square that it starts in, which takes no division to see.
static bool stays_in_one_empty_square(const terrain *terrain, uint32_t masks, const segment *segment,
                                      double limit)
{
    const cell from = position_pixel(position_from_point(segment->from));
    const cell to = position_pixel(position_from_point(segment_point(segment, limit)));
    // Two pixels lie in one aligned square if their coordinates differ only in the bits below its side.
    return segment->radius == 0 && box_holds(terrain->bounds, from) && box_holds(terrain->bounds, to) &&
           (((from.x + CHUNK) ^ (to.x + CHUNK)) | ((from.y + CHUNK) ^ (to.y + CHUNK))) <
               empty_square_in_terrain(&(ray_filter){terrain, masks}, from);
}

bool sl_terrain_cast(const terrain *terrain, uint32_t masks, const segment *segment, double limit,
                     terrain_hit *hit)
{
    return !stays_in_one_empty_square(terrain, masks, segment, limit) &&
           cast_in_full(terrain, masks, segment, limit, hit);
}

// Returns a vector that points away from the set pixels around `pixel`. The face of a single pixel would make
// the riser of a shallow staircase look like a wall.
static vec outward_gradient(const terrain *terrain, mask_kind mask, cell pixel)
{
    const uint64_t side = bit_span(0, GRADIENT_RADIUS), window = bit_span(0, 2 * GRADIENT_RADIUS + 1);
    int32_t x = 0, y = 0;
    for (int32_t row = -GRADIENT_RADIUS; row <= GRADIENT_RADIUS; row++) {
        const uint64_t bits = terrain_bits(terrain, mask, pixel.x - GRADIENT_RADIUS, pixel.y + row) & window;
        x += count_bits(bits & side) - count_bits(bits >> (GRADIENT_RADIUS + 1));
        y += count_bits(bits) * ((row < 0) - (row > 0));
    }
    return (vec){(float)x, (float)y};
}

vec sl_terrain_hit_normal(const terrain *terrain, uint32_t masks, const terrain_hit *hit, vec direction)
{
    if (hit->inside || !box_holds(terrain->bounds, hit->pixel))
        return hit->normal;
    while (!terrain_has(terrain, (mask_kind)lowest_bit(masks), hit->pixel))
        masks &= masks - 1;
    const mask_kind mask = (mask_kind)lowest_bit(masks);
    const vec away =
        vec_add_scaled(outward_gradient(terrain, mask, hit->pixel), hit->normal, GRADIENT_RADIUS);
    const vec normal = sl_terrain_normal(terrain, mask, hit->pixel, vec_unit_or(away, hit->normal));
    return vec_dot(normal, direction) < 0 ? normal : hit->normal;
}
