// The kernel that finds where a shape touches another shape, a circle or the terrain.
//
// Nothing is cut into convex pieces. Two outlines can touch only where a convex corner of one meets an edge
// of the other, so the corners of each are tested against the one-sided edges of the other, eight edges at
// once. A corner that is still on its way gives a speculative contact with the edge that it will hit.
#include "bodies/shapes/narrow_phase.h"

#include "bodies/contacts/touch.h"
#include "bodies/store/body_lanes.h"

enum {
    // A pair keeps this many points, and as many again for each POINT_SPACING px of its smaller radius.
    BASE_POINTS = 4,
    POINT_SPACING = 16,
    FEW_BLOCKS = 4 // so few are sooner tested than ruled out
};

// The rest are in px.
static const float MERGE_DISTANCE = 0.75F; // nearer points with like normals are one; a 1-px end keeps two
static const float MAX_DEPTH = 6;          // behind an edge, beyond which a corner is nothing to it
static const float TANGLE_DEPTH = 3;       // beyond which the nearest edge may not be the way out
static const float GRAZE = 0.25F;          // a little more than bodies at rest sink into each other
static const float TIP = 0.3F;             // along each side of a corner: more than it sinks in at rest
static const float SEAM = 0.05F;           // by which edges in a straight line overlap
static const float ROUNDING = 0.01F;

// Normals are alike if their cosine exceeds this, which is about 25 degrees.
static const float LIKE_NORMALS = 0.9F;

// Steps for which a circle looks ahead, since the solver looks one substep beyond the end of its own.
static const float LOOK_AHEAD = 1.25F;

// One direction of a test: the corners, or the circle, of one collider in the frame of the other's edges.
typedef struct test {
    const collider *corners, *edges;
    transform transform;
    vec move, jolt;   // of the corners' centre, as the edges see it
    vec edges_offset; // from the first collider's centre to that of the edges, in the world
    // In the corners' frame. A corner is out of reach unless it lies `min_advance` px along `toward`, and
    // cannot be tangled unless it lies `deep_advance` px along.
    vec toward;
    float min_advance, deep_advance;
    bool corners_are_first;
    uint32_t limit;
    touch *found;
} test;

// Takes a point and the edge's normal, both in the edges' frame. Returns the entry that the caller must
// finish, or null if the point adds nothing to those that were found.
LANE_FUNCTION touch_point *add_point(const test *test, vec at, vec normal, float rank)
{
    touch *found = test->found;
    const vec turn = test->edges->pose.turn;
    at = vec_add(test->edges_offset, vec_rotate(at, turn));
    normal = vec_scale(vec_rotate(normal, turn), test->corners_are_first ? -1 : 1);
    touch_point *const end = found->points + found->count, *worst = found->points, *entry = found->points;
    for (; entry < end; entry++) {
        const vec apart = vec_sub(entry->at, at);
        if (vec_dot(apart, apart) < square(MERGE_DISTANCE) && vec_dot(entry->normal, normal) > LIKE_NORMALS)
            break;
        worst = entry->rank > worst->rank ? entry : worst;
    }
    if (entry < end ? rank >= entry->rank - ROUNDING : found->count == test->limit && rank >= worst->rank)
        return NULL;
    if (entry == end && found->count == test->limit)
        entry = worst;
    found->count += entry == end;
    entry->at = at;
    entry->normal = normal;
    entry->rank = rank;
    return entry;
}

LANE_FUNCTION vec move_at(const test *test, vec point)
{
    const vec own =
        vec_add_scaled(test->move, vec_perp(vec_sub(point, test->transform.origin)), test->corners->swing);
    return vec_add_scaled(own, vec_perp(point), -test->edges->swing);
}

// Corners

static bool is_near_outline(const collider *collider, vec point, float distance)
{
    for (const edge_block *block = collider->blocks; block < collider->blocks + collider->block_count;
         block++)
        if (block_meets(block, vec_offset(point, -distance), vec_offset(point, distance)) &&
            lane_bits(less(squared_distances(block, offsets_from(block, point)), splat(square(distance)))))
            return true;
    return false;
}

// A point near a convex corner is behind both of its edges, but only the nearer is the way out, if the corner
// can rest on that.
static bool has_nearer_exit(const collider *collider, const corner *corner, vec normal, float depth)
{
    const vec point = corner->at, exit = vec_add_scaled(point, normal, depth);
    for (const edge_block *block = collider->blocks; block < collider->blocks + collider->block_count;
         block++) {
        if (!block_meets(block, vec_offset(point, -depth), vec_offset(point, depth)))
            continue;
        const edge_offsets at = offsets_from(block, point);
        const i32x8 nearer = less(squared_distances(block, at), splat(square(depth - ROUNDING)));
        const i32x8 convex = less(offsets_from(block, exit).out, splat(-ROUNDING));
        const i32x8 same_side = less(splat(-0.5F), components_of(block, normal).out);
        if (lane_bits(nearer & convex & same_side & faces_corner(block, corner)))
            return true;
    }
    return false;
}

// True if the tip of a corner lies in a collider's pixels. One that only rests against the inside of a hull's
// wall does not, or it would be taken to lie deep behind the hull's bottom.
static bool is_embedded(const collider *collider, const corner *corner)
{
    return collider_covers(collider,
                           vec_add_scaled(corner->at, vec_add(corner->sides[0], corner->sides[1]), TIP));
}

// Tests one end of an edge. `inside` is how far the corner is from that end, toward the other, and `inward`
// is that direction.
LANE_FUNCTION bool is_within_end(const edge_block *block, int32_t lane, int end, const corner *corner,
                                 float inside, vec inward, float depth)
{
    if (inside >= GRAZE)
        return true;
    if (block->concave[end] >> lane & 1)
        return inside > -GRAZE - depth;
    if (!(block->convex[end] >> lane & 1))
        return inside > -SEAM;
    // A corner that only grazes a square corner passes it. Otherwise a box would catch on every joint of a
    // row of boxes.
    return inside > -GRAZE &&
           (!(block->square[end] >> lane & 1) ||
            max_f(vec_dot(corner->sides[0], inward), vec_dot(corner->sides[1], inward)) > 0.5F);
}

LANE_FUNCTION bool is_within_edge(const edge_block *block, int32_t lane, const corner *corner, float along,
                                  float depth)
{
    const vec tangent = vec_perp(block_normal(block, lane));
    return is_within_end(block, lane, 0, corner, along, tangent, depth) &&
           is_within_end(block, lane, 1, corner, block->length[lane] - along, vec_scale(tangent, -1), depth);
}

// The corners of one block, in the frame of the edges, and how they move in this step.
typedef struct corner_lanes {
    vec8 at, sides[2];
    vec8 moves[2];  // as expected, and with the jolt
    uint32_t first; // the index of the corner in the first lane
    uint32_t deep;  // the lanes that may be tangled
} corner_lanes;

LANE_FUNCTION vec lane_of(const vec8 *lanes, int32_t lane)
{
    return (vec){lanes->x[lane], lanes->y[lane]};
}

LANE_FUNCTION corner corner_in(const corner_lanes *corners, int32_t lane)
{
    return (corner){lane_of(&corners->at, lane),
                    {lane_of(&corners->sides[0], lane), lane_of(&corners->sides[1], lane)},
                    (uint16_t)(corners->first + (uint32_t)lane)};
}

// Returns the edges of a block that one of some corners may touch within the step.
LANE_FUNCTION uint32_t edges_in_reach(const corner_lanes *corners, int32_t lane, const edge_block *block)
{
    const corner corner = corner_in(corners, lane);
    const edge_offsets at = offsets_from(block, corner.at),
                       usual = components_of(block, lane_of(&corners->moves[0], lane)),
                       jolted = components_of(block, lane_of(&corners->moves[1], lane));
    const f32x8 closing = max8(-min8(jolted.out, usual.out), splat(0));
    const f32x8 end = at.along + choose(less(jolted.out, usual.out), jolted.along, usual.along);
    const f32x8 slack = GRAZE - min8(at.out, splat(0));
    return lane_bits(less(at.out, closing + SHAPE_MARGIN) & less(splat(-MAX_DEPTH), at.out) &
                     faces_corner(block, &corner) & less(-slack, max8(at.along, end)) &
                     less(min8(at.along, end), block->length + slack));
}

// Returns true if a corner has a contact with this edge, and is not so deep that it may be tangled.
LANE_FUNCTION bool try_edge(const test *test, const corner_lanes *corners, int32_t corner_lane,
                            const edge_block *block, int32_t lane)
{
    const corner own = corner_in(corners, corner_lane), *corner = &own;
    const vec normal = block_normal(block, lane), offset = vec_sub(own.at, block_corner(block, lane));
    const float usual = vec_dot(lane_of(&corners->moves[0], corner_lane), normal),
                jolted = vec_dot(lane_of(&corners->moves[1], corner_lane), normal);
    const float closing = max_f(-min_f(jolted, usual), 0); // px in this step
    const float separation = vec_dot(offset, normal), depth = max_f(-separation, 0);
    float along = vec_cross(normal, offset);
    if (separation >= SHAPE_MARGIN || !is_within_edge(block, lane, corner, along, depth)) {
        const vec move = lane_of(&corners->moves[jolted < usual], corner_lane);
        along += clamp_f(separation / (closing + ROUNDING), 0, 1) * vec_cross(normal, move);
        if (separation <= 0 || !is_within_edge(block, lane, corner, along, 0))
            return false;
    }
    if (depth > GRAZE && has_nearer_exit(test->edges, corner, normal, depth))
        return false;
    const float overhang = max_f(max_f(-along, along - block->length[lane]), 0);
    const bool doubtful = depth > CERTAIN_DEPTH && !is_embedded(test->edges, corner);
    const float rank = (doubtful ? SHAPE_MARGIN : separation) - closing + overhang;
    touch_point *point = add_point(test, corner->at, normal, rank);
    if (point) {
        point->separation = separation;
        point->kind = test->corners_are_first ? TOUCH_FIRST_CORNER : TOUCH_SECOND_CORNER;
        point->doubtful = doubtful;
        point->corner = corner->index;
        point->edge = (uint16_t)((block - test->edges->blocks) * LANES + lane);
    }
    return separation > -TANGLE_DEPTH;
}

// Tests some corners against up to eight `near` blocks of edges. All are first measured without a branch, so
// that their sums overlap. Returns those that touch.
LANE_FUNCTION uint32_t try_blocks(const test *test, const corner_lanes *corners, uint32_t lanes,
                                  const uint32_t *near, uint32_t count)
{
    const edge_block *blocks = test->edges->blocks;
    uint64_t found[LANES] = {0}; // for each corner, a byte for each block
    uint32_t hopeful = 0, touching = 0;
    EACH_BIT (lane, lanes) {
        for (uint32_t i = 0; i < count; i++)
            found[lane] |= (uint64_t)edges_in_reach(corners, lane, &blocks[near[i]]) << i * LANES;
        hopeful |= (uint32_t)(found[lane] != 0) << lane;
    }
    EACH_BIT (lane, hopeful)
        EACH_BIT (edge, found[lane])
            touching |= (uint32_t)try_edge(test, corners, lane, &blocks[near[edge / LANES]], edge % LANES)
                        << lane;
    return touching;
}

// Returns those of some corners whose paths come near a block's box.
LANE_FUNCTION uint32_t corners_near(const corner_lanes *corners, const edge_block *block)
{
    const vec8 at = corners->at, *moves = corners->moves;
    const f32x8 zero = splat(0);
    const f32x8 across = max8(block->min.x - at.x - max8(max8(moves[0].x, moves[1].x), zero),
                              at.x + min8(min8(moves[0].x, moves[1].x), zero) - block->max.x);
    const f32x8 down = max8(block->min.y - at.y - max8(max8(moves[0].y, moves[1].y), zero),
                            at.y + min8(min8(moves[0].y, moves[1].y), zero) - block->max.y);
    return lane_bits(less(max8(across, down), splat(MAX_DEPTH)));
}

LANE_FUNCTION void try_corners(const test *test, const corner_lanes *corners, uint32_t lanes)
{
    const collider *edges = test->edges;
    uint32_t near[LANES] = {0}, count = 0, touching = 0;
    for (uint32_t i = 0; i < edges->block_count; i++) {
        near[count] = i;
        count += edges->block_count <= FEW_BLOCKS || corners_near(corners, &edges->blocks[i]) & lanes;
        if (count == LANES || i + 1 == edges->block_count) {
            touching |= try_blocks(test, corners, lanes, near, count);
            count = 0;
        }
    }
    EACH_BIT (lane, lanes & corners->deep & ~touching) {
        const vec at = lane_of(&corners->at, lane);
        if (collider_covers(edges, at) && !is_near_outline(edges, at, TANGLE_DEPTH))
            test->found->may_be_tangled = true;
    }
}

LANE_FUNCTION float largest_lane(f32x8 lanes)
{
    const f32x4 four = low_half(max8(lanes, join(high_half(lanes), low_half(lanes))));
    return max_f(max_f(four[0], four[2]), max_f(four[1], four[3]));
}

LANE_FUNCTION f32x8 advances(const edge_block *block, vec direction)
{
    return block->x * direction.x + block->y * direction.y;
}

// Returns how far a shape reaches along a direction of its own frame.
LANE_FUNCTION float support(const collider *shape, vec direction)
{
    f32x8 furthest = splat(0);
    for (const edge_block *block = shape->blocks; block < shape->blocks + shape->block_count; block++)
        furthest = max8(furthest, only(less(splat(0), block->length), advances(block, direction)));
    return largest_lane(furthest);
}

LANE_FUNCTION vec8 rotate_lanes(f32x8 x, f32x8 y, vec turn)
{
    return (vec8){x * turn.x - y * turn.y, x * turn.y + y * turn.x};
}

// Takes a block's corners into the frame of the edges. Returns the convex ones that can come near the circle
// and the box of the edges' shape.
LANE_FUNCTION uint32_t place_corners(const test *test, const edge_block *block, float reach,
                                     corner_lanes *corners)
{
    const shape *shape = test->edges->pose.shape;
    uint32_t lanes = block->convex[0];
    const f32x8 advance = advances(block, test->toward);
    lanes &= lane_bits(less(splat(test->min_advance), advance));
    if (!lanes)
        return 0;
    corners->deep = lane_bits(less(splat(test->deep_advance), advance));
    const transform to = test->transform;
    const vec8 arm = rotate_lanes(block->x, block->y, to.turn),
               at = {to.origin.x + arm.x, to.origin.y + arm.y};
    const float swing = test->corners->swing, other_swing = test->edges->swing;
    const vec8 move = {test->move.x - arm.y * swing + at.y * other_swing,
                       test->move.y + arm.x * swing - at.x * other_swing};
    corners->at = at;
    corners->sides[0] = rotate_lanes(-block->normal_y, block->normal_x, to.turn);
    corners->sides[1] = rotate_lanes(block->before_y, -block->before_x, to.turn);
    corners->moves[0] = move;
    corners->moves[1] = (vec8){move.x + test->jolt.x, move.y + test->jolt.y};
    corners->first = (uint32_t)(block - test->corners->blocks) * LANES;
    if (!shape)
        return lanes;
    const vec center = shape->mass.center;
    const f32x8 across =
        max8((float)shape->bounds.x0 - center.x - at.x, at.x - ((float)shape->bounds.x1 - center.x));
    const f32x8 down =
        max8((float)shape->bounds.y0 - center.y - at.y, at.y - ((float)shape->bounds.y1 - center.y));
    return lanes & lane_bits(less(max8(across, down), splat(reach)) &
                             less(dot8(at, at), splat(square(shape->radius + reach))));
}

static void test_corners(const test *test)
{
    const collider *corners = test->corners, *edges = test->edges;
    const vec jolted = vec_add(test->move, test->jolt);
    const float reach = SHAPE_MARGIN +
                        sqrtf(max_f(vec_dot(test->move, test->move), vec_dot(jolted, jolted))) +
                        fabsf(corners->swing) * corners->radius + fabsf(edges->swing) * edges->radius;
    const vec center = vec_unrotate(vec_scale(test->transform.origin, -1), test->transform.turn);
    const vec min = vec_offset(center, -edges->radius - reach),
              max = vec_offset(center, edges->radius + reach);
    for (const edge_block *block = corners->blocks; block < corners->blocks + corners->block_count; block++) {
        if (corners->block_count > FEW_BLOCKS && !block_meets(block, min, max))
            continue;
        corner_lanes placed;
        const uint32_t lanes = place_corners(test, block, reach, &placed);
        if (lanes)
            try_corners(test, &placed, lanes);
    }
    // Two equal shapes in one place have all their corners on each other's outlines.
    if (corners->pose.shape && collider_covers(edges, test->transform.origin) &&
        collider_covers(corners, (vec){0, 0}))
        test->found->may_be_tangled = true;
}

// Circles

static void add_circle_point(const test *test, vec normal, float separation, float closing)
{
    const vec at = vec_add_scaled(test->transform.origin, normal, -test->corners->radius);
    touch_point *point = add_point(test, at, normal, separation - closing);
    if (point)
        *point = (touch_point){point->at, point->normal, separation, point->rank, TOUCH_CIRCLE, false, 0, 0};
}

static void try_circle_on_edge(const test *test, const edge_block *block, int32_t lane, vec move)
{
    const vec normal = block_normal(block, lane), tangent = vec_perp(normal);
    const vec offset = vec_sub(test->transform.origin, block_corner(block, lane));
    const float out = vec_dot(offset, normal), gap = out - test->corners->radius;
    const float closing = max_f(-vec_dot(move, normal), 0), along = vec_dot(offset, tangent);
    const float hit = along + vec_dot(move, tangent) * clamp_f(gap / (closing + ROUNDING), 0, LOOK_AHEAD);
    const float length = block->length[lane];
    const bool beside = gap < SHAPE_MARGIN && along >= -SEAM && along <= length + SEAM;
    const bool arrives = gap > 0 && gap < SHAPE_MARGIN + closing * LOOK_AHEAD && hit >= 0 && hit <= length;
    if (out > 0 && (beside || arrives))
        add_circle_point(test, normal, gap, closing);
}

// The contact's plane is turned to where the circle first touches the corner, or to where it passes it.
static void try_circle_on_corner(const test *test, const edge_block *block, int32_t lane, vec move)
{
    const float radius = test->corners->radius;
    const vec offset = vec_sub(test->transform.origin, block_corner(block, lane));
    const float time =
        min_f(time_of_touch(offset, move, radius), time_of_closest_approach(offset, move, LOOK_AHEAD));
    const vec nearest = vec_add_scaled(offset, move, time);
    if (vec_dot(nearest, nearest) > square(radius + SHAPE_MARGIN) ||
        vec_cross(block_normal_before(block, lane), nearest) < 0 ||
        vec_cross(nearest, block_normal(block, lane)) < 0)
        return;
    const vec normal = vec_unit_or(nearest, block_normal(block, lane));
    const float gap = vec_dot(offset, normal) - radius;
    add_circle_point(test, normal, time > 0 ? max_f(gap, 0) : gap, max_f(-vec_dot(move, normal), 0));
}

// A circle whose centre is within the outline leaves by the nearest edge. Returns false if it is not.
static bool expel_circle(const test *test)
{
    const collider *edges = test->edges;
    const vec center = test->transform.origin;
    float best = INFINITY, out = 0;
    vec normal = {0, -1};
    for (const edge_block *block = edges->blocks; block < edges->blocks + edges->block_count; block++) {
        const edge_offsets at = offsets_from(block, center);
        const f32x8 distances = squared_distances(block, at);
        EACH_BIT (lane, lane_bits(less(distances, splat(best)))) {
            if (distances[lane] >= best)
                continue;
            best = distances[lane];
            out = at.out[lane];
            normal = block_normal(block, lane);
        }
    }
    if (out <= 0)
        add_circle_point(test, normal, out - test->corners->radius, 0);
    return out <= 0;
}

static void test_circle(const test *test)
{
    const collider *edges = test->edges;
    const vec center = test->transform.origin, move = move_at(test, center);
    const bool may_be_inside = collider_covers(edges, center);
    if (may_be_inside && expel_circle(test))
        return;
    const vec end = vec_add_scaled(center, move, LOOK_AHEAD);
    const float radius = test->corners->radius + SHAPE_MARGIN, reach = radius + vec_length(move) * LOOK_AHEAD;
    const vec min = vec_offset(vec_min(center, end), -radius), max = vec_offset(vec_max(center, end), radius);
    for (const edge_block *block = edges->blocks; block < edges->blocks + edges->block_count; block++) {
        if (!block_meets(block, min, max))
            continue;
        EACH_BIT (lane, lane_bits(less(squared_distances(block, offsets_from(block, center)),
                                       splat(square(reach))))) {
            try_circle_on_edge(test, block, lane, move);
            if (block->convex[0] >> lane & 1)
                try_circle_on_corner(test, block, lane, move);
        }
    }
}

// Two shapes, seen along the line between their centres.
typedef struct axis_view {
    vec toward[2];         // the direction of the other, in the frame of each
    float min_advance[2];  // how far a corner of each must lie that way to reach the other within the step
    float deep_advance[2]; // and to be deep within it
    bool apart;
} axis_view;

LANE_FUNCTION axis_view view_along_centers(const collider *first, const collider *second, vec offset,
                                           vec move, vec jolt)
{
    const vec axis = vec_unit_or(offset, (vec){0, 1});
    const float closing = max_f(-vec_dot(move, axis) + max_f(-vec_dot(jolt, axis), 0), 0) +
                          fabsf(first->swing) * first->radius + fabsf(second->swing) * second->radius;
    const float distance = vec_dot(offset, axis) - closing - SHAPE_MARGIN - GRAZE;
    const vec forward = vec_unrotate(axis, first->pose.turn),
              back = vec_unrotate(vec_scale(axis, -1), second->pose.turn);
    const float reach = support(first, forward), other_reach = support(second, back);
    const float deep = vec_dot(offset, axis) + TANGLE_DEPTH - GRAZE;
    return (axis_view){{forward, back},
                       {distance - other_reach, distance - reach},
                       {deep - other_reach, deep - reach},
                       reach + other_reach < distance};
}

void KERNEL(sl_find_touch)(const collider *first, const collider *second, vec jolt, touch *found)
{
    const vec move = vec_sub(second->move, first->move),
              offset = position_sub(second->pose.at, first->pose.at);
    const axis_view view = first->pose.shape && second->pose.shape
                               ? view_along_centers(first, second, offset, move, jolt)
                               : (axis_view){.min_advance = {-1, -1}, .deep_advance = {-1, -1}};
    found->count = 0;
    found->may_be_tangled = false;
    found->apart = view.apart;
    const uint32_t spans = (uint32_t)min_f(first->radius, second->radius) / POINT_SPACING;
    for (int side = 0; side < 2 && !view.apart; side++) {
        const collider *corners = side ? second : first, *edges = side ? first : second;
        if (collider_is_circle(edges))
            continue;
        const vec turn = vec_scale(edges->pose.turn, side ? 1 : -1);
        const test test = {
            .corners = corners,
            .edges = edges,
            .transform = {vec_unrotate(offset, turn), vec_unrotate(corners->pose.turn, edges->pose.turn)},
            .move = vec_unrotate(move, turn),
            .jolt = vec_unrotate(jolt, turn),
            .edges_offset = side ? (vec){0, 0} : offset,
            .toward = view.toward[side],
            .min_advance = view.min_advance[side],
            .deep_advance = view.deep_advance[side],
            .corners_are_first = side == 0,
            .limit = min_u(BASE_POINTS * (1 + spans), MAX_TOUCH_POINTS),
            .found = found};
        if (collider_is_circle(corners))
            test_circle(&test);
        else
            test_corners(&test);
    }
}
