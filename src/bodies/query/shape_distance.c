// Every test works in the shape's picture, a row of its mask at a time, and reads only the rows in reach.
#include "bodies/query/shape_distance.h"

// In px. Surfaces that overlap by less than this only touch. It is above the rounding error of a turn.
static const float TOUCH_TOLERANCE = 1e-3F;

// In px. Within this distance, the direction to the nearest pixel shows its corners, not the shape's slope.
static const float STAIR_DISTANCE = 1;

// Nearest points. `flip` is 0 to search for the shape's pixels, and all ones to search for the air.

static void try_pixel(shape_point *best, vec point, cell pixel)
{
    const vec at = {clamp_f(point.x, (float)pixel.x, (float)pixel.x + 1),
                    clamp_f(point.y, (float)pixel.y, (float)pixel.y + 1)};
    const float distance = vec_length(vec_sub(at, point));
    if (distance < best->distance)
        *best = (shape_point){at, pixel, distance};
}

static void search_row(const shape *shape, uint64_t flip, vec point, cell start, shape_point *best)
{
    const box bounds = box_grow(shape->bounds, 1);
    for (int32_t x = start.x; x < bounds.x1 && (float)x - point.x < best->distance; x += TILE) {
        const uint64_t bits = shape_bits(shape, x, start.y) ^ flip;
        if (bits) {
            try_pixel(best, point, (cell){x + lowest_bit(bits), start.y});
            break;
        }
    }
    for (int32_t end = start.x; end > bounds.x0 && point.x - (float)end < best->distance; end -= TILE) {
        const uint64_t bits = shape_bits(shape, end - TILE, start.y) ^ flip;
        if (bits) {
            try_pixel(best, point, (cell){end - TILE + highest_bit(bits), start.y});
            break;
        }
    }
}

static bool find_nearest(const shape *shape, uint64_t flip, vec point, float reach, shape_point *best)
{
    const box bounds = box_grow(shape->bounds, 1);
    const cell start = {floor_i(clamp_f(point.x, (float)bounds.x0, (float)bounds.x1)),
                        floor_i(clamp_f(point.y, (float)bounds.y0, (float)bounds.y1))};
    *best = (shape_point){.distance = 2 * reach + 1};
    for (int32_t y = start.y; y < bounds.y1 && (float)y - point.y <= min_f(best->distance, reach); y++)
        search_row(shape, flip, point, (cell){start.x, y}, best);
    for (int32_t y = start.y; y > bounds.y0 && point.y - (float)y <= min_f(best->distance, reach); y--)
        search_row(shape, flip, point, (cell){start.x, y - 1}, best);
    return best->distance <= reach;
}

bool sl_shape_nearest(const shape *shape, vec point, float reach, shape_point *nearest)
{
    return find_nearest(shape, 0, point, reach, nearest);
}

vec sl_shape_smooth_normal(const shape *shape, vec point, vec side)
{
    const vec local = vec_sub(point, shape->mass.center);
    const bool any_side = side.x == 0 && side.y == 0;
    vec normal = vec_unit_or(side, (vec){0, -1});
    float best = INFINITY;
    for (const edge *edge = shape->edges; edge < shape->edges + shape->edge_count; edge++) {
        if (!any_side && vec_dot(edge->normal, side) <= 0)
            continue;
        const vec along = vec_sub(edge->to, edge->from), offset = vec_sub(local, edge->from);
        const vec away =
            vec_add_scaled(offset, along, -clamp_f(vec_dot(offset, along) / vec_dot(along, along), 0, 1));
        if (vec_dot(away, away) < best) {
            best = vec_dot(away, away);
            normal = edge->normal;
        }
    }
    return normal;
}

// Overlaps

bool sl_shape_overlaps_circle(const pose *pose, position center, float radius)
{
    shape_point nearest;
    return pose_covers(pose, center) ||
           (sl_shape_nearest(pose->shape, world_to_picture(pose, center), radius, &nearest) &&
            nearest.distance < radius);
}

static bool row_has_any(const shape *shape, int32_t y, int32_t x0, int32_t x1)
{
    x1 = min_i(x1, shape->bounds.x1);
    for (int32_t x = max_i(x0, shape->bounds.x0); x < x1; x += TILE)
        if (shape_bits(shape, x, y) & bit_span(0, x1 - x))
            return true;
    return false;
}

// Widens the range from `left` to `right` to hold the part of a line segment that lies in row `y`.
static void widen_to_segment(vec from, vec to, int32_t y, float *left, float *right)
{
    const float top = max_f(min_f(from.y, to.y), (float)y), bottom = min_f(max_f(from.y, to.y), (float)y + 1);
    if (top >= bottom)
        return;
    const float slope = (to.x - from.x) / (to.y - from.y);
    const float first = from.x + (top - from.y) * slope, second = from.x + (bottom - from.y) * slope;
    *left = min_f(*left, min_f(first, second));
    *right = max_f(*right, max_f(first, second));
}

// Tests a box that has been turned by `turn`, and whose top-left corner then lies at `corner` in the picture.
static bool overlaps_turned_box(const shape *shape, vec corner, vec size, vec turn)
{
    const vec first = vec_add(corner, vec_rotate((vec){TOUCH_TOLERANCE, TOUCH_TOLERANCE}, turn));
    const vec across = vec_scale(turn, size.x - 2 * TOUCH_TOLERANCE);
    const vec down = vec_scale(vec_perp(turn), size.y - 2 * TOUCH_TOLERANCE);
    const vec corners[] = {first, vec_add(first, across), vec_add(vec_add(first, across), down),
                           vec_add(first, down), first};
    const int32_t top = floor_i(first.y + min_f(across.y, 0) + min_f(down.y, 0));
    const int32_t bottom = floor_i(first.y + max_f(across.y, 0) + max_f(down.y, 0)) + 1;
    for (int32_t y = max_i(top, shape->bounds.y0); y < min_i(bottom, shape->bounds.y1); y++) {
        float left = INFINITY, right = -INFINITY;
        for (int side = 0; side < 4; side++)
            widen_to_segment(corners[side], corners[side + 1], y, &left, &right);
        if (left <= right && row_has_any(shape, y, floor_i(left), floor_i(right) + 1))
            return true;
    }
    return false;
}

bool sl_shape_overlaps_box(const pose *pose, box pixels)
{
    const box part = box_intersect(pixels, pose_bounds(pose));
    return !box_is_empty(part) &&
           overlaps_turned_box(pose->shape, world_to_picture(pose, pixel_corner((cell){part.x0, part.y0})),
                               (vec){(float)(part.x1 - part.x0), (float)(part.y1 - part.y0)},
                               (vec){pose->turn.x, -pose->turn.y});
}

// The mapping from one shape's picture to another's.
typedef struct transform {
    vec origin, turn;
} transform;

static transform transform_between(const pose *from, const pose *to)
{
    return (transform){world_to_picture(to, picture_to_world(from, (vec){0, 0})),
                       vec_unrotate(from->turn, to->turn)};
}

static vec transform_corner(transform transform, cell corner)
{
    return vec_add(transform.origin, vec_rotate((vec){(float)corner.x, (float)corner.y}, transform.turn));
}

// Each run of pixels in a row of the smaller shape is a box, which is tested against the larger.
bool sl_shapes_overlap(const pose *a, const pose *b)
{
    if (box_is_empty(box_intersect(pose_bounds(a), pose_bounds(b))))
        return false;
    const pose *small = a->shape->radius < b->shape->radius ? a : b, *large = small == a ? b : a;
    const transform to_large = transform_between(small, large);
    const box bounds = small->shape->bounds;
    for (int32_t y = bounds.y0; y < bounds.y1; y++) {
        for (int32_t x = bounds.x0; x < bounds.x1; x += TILE) {
            for (uint64_t rest = shape_bits(small->shape, x, y); rest; rest &= ~lowest_bit_run(rest)) {
                const vec corner = transform_corner(to_large, (cell){x + lowest_bit(rest), y});
                const vec size = {(float)count_bits(lowest_bit_run(rest)), 1};
                if (overlaps_turned_box(large->shape, corner, size, to_large.turn))
                    return true;
            }
        }
    }
    return false;
}

// Separations

// A point of one body, as it lies to the pixels of a shape. Both points are in the shape's picture.
typedef struct approach {
    vec point, surface;
    float distance; // negative within the shape
} approach;

// Keeps a point if it is nearer to the shape than the best so far, or deeper within it.
static void try_point(const shape *shape, vec point, approach *best)
{
    const bool inside = shape_has(shape, (cell){floor_i(point.x), floor_i(point.y)});
    shape_point nearest;
    if (!find_nearest(shape, inside ? UINT64_MAX : 0, point,
                      inside ? SILT_MAX_SHAPE_SIZE : max_f(best->distance, 0), &nearest))
        return;
    const float distance = inside ? -nearest.distance : nearest.distance;
    if (distance < best->distance)
        *best = (approach){point, nearest.at, distance};
}

// Tries every corner of a pixel on the boundary of `own`. Two shapes are closest at one of those.
static approach closest_corner(const pose *own, const pose *other, float limit)
{
    const transform to_other = transform_between(own, other);
    const shape *shape = own->shape;
    approach best = {.distance = limit};
    for (int32_t y = shape->bounds.y0; y <= shape->bounds.y1; y++) {
        for (int32_t x = shape->bounds.x0; x <= shape->bounds.x1; x += TILE) {
            const uint64_t around[] = {shape_bits(shape, x - 1, y - 1), shape_bits(shape, x, y - 1),
                                       shape_bits(shape, x - 1, y), shape_bits(shape, x, y)};
            const uint64_t boundary =
                (around[0] ^ around[1]) | (around[1] ^ around[2]) | (around[2] ^ around[3]);
            EACH_BIT (column, boundary)
                try_point(other->shape, transform_corner(to_other, (cell){x + column, y}), &best);
        }
    }
    // Two equal shapes in one place have no corner within each other.
    if (pose_covers(own, own->at))
        try_point(other->shape, world_to_picture(other, own->at), &best);
    return best;
}

static vec way_out(approach approach)
{
    return vec_scale(vec_sub(approach.point, approach.surface), approach.distance < 0 ? -1 : 1);
}

// Greatest if a point approaches along the normal of the outline.
static float squareness(const shape *shape, approach approach)
{
    return vec_dot(sl_shape_smooth_normal(shape, approach.surface, way_out(approach)), way_out(approach));
}

// Describes the approach of a circle, or of a corner if `radius` is 0. The normal points out of the shape.
static separation separation_from(const pose *pose, approach approach, float radius)
{
    const vec out = way_out(approach);
    const vec normal = fabsf(approach.distance) < STAIR_DISTANCE
                           ? sl_shape_smooth_normal(pose->shape, approach.surface, out)
                           : vec_scale(out, 1 / fabsf(approach.distance));
    const float gap = approach.distance - radius;
    return (separation){picture_to_world(pose, vec_add_scaled(approach.surface, normal, gap / 2)),
                        vec_rotate(normal, pose->turn), gap};
}

static separation reversed(separation separation)
{
    separation.normal = vec_scale(separation.normal, -1);
    return separation;
}

static bool separate_shapes(const pose *a, const pose *b, float max_gap, separation *found)
{
    if (box_is_empty(box_intersect(box_grow(pose_bounds(a), (int32_t)max_gap + 1), pose_bounds(b))))
        return false;
    const approach to_a = closest_corner(b, a, max_gap + 1);
    const approach to_b = closest_corner(a, b, to_a.distance + 2 * TOUCH_TOLERANCE);
    if (min_f(to_a.distance, to_b.distance) > max_gap)
        return false;
    // Where a corner meets a side, both ways round give the same gap, but only the side has a true normal.
    const bool tied = fabsf(to_a.distance - to_b.distance) < TOUCH_TOLERANCE;
    const bool from_b =
        tied ? squareness(b->shape, to_b) > squareness(a->shape, to_a) : to_b.distance < to_a.distance;
    *found = from_b ? reversed(separation_from(b, to_b, 0)) : separation_from(a, to_a, 0);
    return true;
}

bool sl_shape_separation(const bodies *bodies, const body *a, const body *b, float max_gap, separation *found)
{
    const body *shaped = a->flags & BODY_SHAPE ? a : b, *other = shaped == a ? b : a;
    const pose own = pose_of(bodies, shaped);
    if (other->flags & BODY_SHAPE) {
        const pose second = pose_of(bodies, other);
        return separate_shapes(&own, &second, max_gap, found);
    }
    approach center = {.distance = 2 * (max_gap + other->radius) + 1};
    try_point(own.shape, world_to_picture(&own, other->at), &center);
    if (center.distance - other->radius > max_gap)
        return false;
    *found = separation_from(&own, center, other->radius);
    if (shaped == b)
        *found = reversed(*found);
    return true;
}
