#include "bodies/footprint/polygon.h"

#include "base/lanes.h"

// In px, by layer. A wall may be 1 px thick, so its core is all of it. The skin's margin depends on the edge.
static const float MARGINS[LANES] = {HALO_MARGIN, 0, 0.2F, 0, 0, 0, -1};
// In px. A grain that lies flat against an edge is this far outside the skin.
static const float SKIN_SLACK = 0.05F;
// In px a step. Under the first, no pixel's centre can pass a wall. Over the second, the wake is cut short.
static const float MIN_SWEEP = 0.4F, MAX_SWEEP = 64;
// What stands in for 0 in a divisor, so that an edge along the row has a span of everything or nothing.
static const float TINY = 1e-6F;

footprint sl_polygon_footprint(const bodies *bodies, const body *body)
{
    const float angle = clamp_f(body->spin * bodies->config->step_seconds, -1, 1);
    const float sweep = vec_length(body->moved) + fabsf(angle) * body->radius;
    return (footprint){.body = body,
                       .pose = pose_of(bodies, body),
                       .moved = body->moved,
                       .turned = vec_from_angle(angle),
                       .sweep = sweep < MIN_SWEEP ? 0 : min_f(sweep, MAX_SWEEP)};
}

// Rasterising
//
// Points are measured from the centre of the row's first pixel, so pixel i lies at (i, 0).

// The first pixel at or beyond an x, within a pixel of the row.
static int32_t first_pixel_from(float x)
{
    return TILE + 1 - (int32_t)((float)(TILE + 1) - clamp_f(x, -1, TILE + 1));
}

static uint64_t pixels_between(float left, float right)
{
    return bit_span(first_pixel_from(left), first_pixel_from(right));
}

static float crossing_x(vec from, vec to)
{
    return from.x + (to.x - from.x) * from.y / (from.y - to.y);
}

// The pixels that have a segment on their left. A pixel is inside a polygon if an odd number of its sides do.
static uint64_t pixels_right_of(vec from, vec to)
{
    return (from.y <= 0) != (to.y <= 0) ? bit_span(first_pixel_from(crossing_x(from, to)), TILE) : 0;
}

static float nonzero(float value)
{
    return fabsf(value) < TINY ? TINY : value;
}

// Adds to each layer the pixels within its margin of an edge's side, or of the corner at which it starts.
static void add_fringe(footprint_row *fringe, vec from, vec to, vec normal)
{
    f32x8 margins = abs8(load8(MARGINS));
    margins[LAYER_SKIN] = (fabsf(normal.x) + fabsf(normal.y)) / 2 - SKIN_SLACK;
    const vec along = vec_perp(normal);
    const float ends[2] = {vec_dot(from, along) / nonzero(along.x), vec_dot(to, along) / nonzero(along.x)};
    const f32x8 spread = margins / fabsf(nonzero(normal.x));
    const float middle = vec_dot(from, normal) / nonzero(normal.x);
    const f32x8 left = max8(middle - spread, splat(min_f(ends[0], ends[1]))),
                right = min8(middle + spread, splat(max_f(ends[0], ends[1])));
    const f32x8 corner = sqrt8(max8(margins * margins - square(from.y), splat(0)));
    static const footprint_layer FRINGED[] = {LAYER_HALO, LAYER_SKIN, LAYER_EXACT, LAYER_DEEP};
    for (size_t i = 0; i < COUNT_OF(FRINGED); i++) {
        const footprint_layer layer = FRINGED[i];
        fringe->layers[layer] |= pixels_between(left[layer], right[layer]) |
                                 pixels_between(from.x - corner[layer], from.x + corner[layer]);
    }
}

// Where a point of the shape was a step ago. `center` is where the shape's centre is now.
static vec point_before(const footprint *polygon, vec center, vec point)
{
    const vec before = vec_sub(vec_unrotate(vec_sub(point, center), polygon->turned), polygon->moved);
    return vec_add(point, vec_clamp(vec_sub(vec_add(before, center), point), MAX_SWEEP));
}

// The pixels that an edge has passed over, if it is one that advances.
static uint64_t edge_wake(const footprint *polygon, vec center, vec from, vec to, vec normal)
{
    const vec old_from = point_before(polygon, center, from), old_to = point_before(polygon, center, to);
    if (vec_dot(vec_sub(from, old_from), normal) <= 0 && vec_dot(vec_sub(to, old_to), normal) <= 0)
        return 0;
    return pixels_right_of(from, to) ^ pixels_right_of(to, old_to) ^ pixels_right_of(old_to, old_from) ^
           pixels_right_of(old_from, from);
}

footprint_row sl_polygon_row(const footprint *polygon, int32_t x, int32_t y)
{
    const pose *pose = &polygon->pose;
    const vec center = position_sub(pose->at, pixel_center((cell){x, y}));
    const float reach = HALO_MARGIN + polygon->sweep;
    footprint_row fringe = {0};
    uint64_t inside = 0, wake = 0;
    for (const edge *side = pose->shape->edges; side < pose->shape->edges + pose->shape->edge_count; side++) {
        const vec from = vec_add(vec_rotate(side->from, pose->turn), center),
                  to = vec_add(vec_rotate(side->to, pose->turn), center);
        if (min_f(from.y, to.y) > reach || max_f(from.y, to.y) < -reach)
            continue;
        inside ^= pixels_right_of(from, to);
        if (min_f(from.x, to.x) > TILE + reach || max_f(from.x, to.x) < -reach)
            continue;
        const vec normal = vec_rotate(side->normal, pose->turn);
        add_fringe(&fringe, from, to, normal);
        if (polygon->sweep > 0)
            wake |= edge_wake(polygon, center, from, to, normal);
    }
    footprint_row row;
    for (int layer = 0; layer < LAYER_DEEP; layer++)
        row.layers[layer] = inside | wake | fringe.layers[layer];
    row.layers[LAYER_DEEP] = inside & ~fringe.layers[LAYER_DEEP];
    return row;
}

// Measuring

outline_distance sl_nearest_on_outline(const shape *shape, vec point)
{
    float least = INFINITY;
    vec way = {0, 0}, outward = {0, -1};
    for (const edge *side = shape->edges; side < shape->edges + shape->edge_count; side++) {
        const vec along = vec_sub(side->to, side->from), offset = vec_sub(point, side->from);
        const float fraction = clamp_f(vec_dot(offset, along) / nonzero(vec_dot(along, along)), 0, 1);
        const vec gap = vec_add_scaled(offset, along, -fraction);
        if (vec_dot(gap, gap) >= least)
            continue;
        least = vec_dot(gap, gap);
        way = gap;
        // At a corner, only the two edges together tell the inside from the outside.
        outward = vec_add(side->normal, fraction == 0   ? side->before
                                        : fraction == 1 ? side->after
                                                        : side->normal);
    }
    const float sign = vec_dot(way, outward) < 0 ? -1 : 1;
    return (outline_distance){sign * sqrtf(least), least > square(SKIN_SLACK)
                                                       ? vec_scale(way, sign / sqrtf(least))
                                                       : vec_unit_or(outward, (vec){0, -1})};
}

float sl_polygon_reach(const pose *pose, vec direction)
{
    const vec local = vec_unrotate(direction, pose->turn);
    float reach = 0;
    for (uint32_t i = 0; i < pose->shape->edge_count; i++)
        reach = max_f(reach, vec_dot(pose->shape->edges[i].from, local));
    return reach;
}

// Rings

// `middle` is the edge off which it looks outside, at a fraction of that edge's length.
static outline_edge make_edge(const pose *pose, vec from, vec to, const edge *middle, float fraction)
{
    const vec point = vec_add_scaled(middle->from, vec_sub(middle->to, middle->from), fraction);
    return (outline_edge){vec_rotate(from, pose->turn), vec_rotate(to, pose->turn),
                          vec_rotate(vec_perp(vec_sub(from, to)), pose->turn),
                          vec_rotate(vec_add_scaled(point, middle->normal, OUTSIDE_DISTANCE), pose->turn)};
}

// Cuts long sides into pieces. Each side rounds its number of pieces up by less than one.
static uint32_t divide_sides(const pose *pose, const edge *sides, uint32_t count, float perimeter,
                             outline_edge edges[MAX_OUTLINE_EDGES])
{
    const float length = max_f(OUTLINE_EDGE_LENGTH, perimeter / (float)(MAX_OUTLINE_EDGES - count - 1));
    uint32_t made = 0;
    for (const edge *side = sides; side < sides + count; side++) {
        const vec along = vec_sub(side->to, side->from);
        const uint32_t pieces = 1 + (uint32_t)(vec_length(along) / length);
        const float share = 1 / (float)pieces;
        for (uint32_t i = 0; i < pieces; i++)
            edges[made++] = make_edge(pose, vec_add_scaled(side->from, along, (float)i * share),
                                      vec_add_scaled(side->from, along, (float)(i + 1) * share), side,
                                      ((float)i + 0.5F) * share);
    }
    return made;
}

// A ring of very many sides is stood in for by chords.
static uint32_t join_sides(const pose *pose, const edge *sides, uint32_t count,
                           outline_edge edges[MAX_OUTLINE_EDGES])
{
    const uint32_t chords = min_u(count, MAX_OUTLINE_EDGES);
    for (uint32_t i = 0; i < chords; i++) {
        const uint32_t first = i * count / chords, last = (i + 1) * count / chords - 1;
        edges[i] = make_edge(pose, sides[first].from, sides[last].to, &sides[(first + last) / 2], 0.5F);
    }
    return chords;
}

uint32_t sl_polygon_ring(const pose *pose, uint32_t *cursor, outline_edge edges[MAX_OUTLINE_EDGES])
{
    const edge *sides = pose->shape->edges + *cursor;
    uint32_t count = 0;
    float perimeter = 0;
    for (bool closed = false; !closed && *cursor < pose->shape->edge_count; ++*cursor) {
        const edge *side = &sides[count++];
        perimeter += vec_length(vec_sub(side->to, side->from));
        closed = side->to.x == sides->from.x && side->to.y == sides->from.y;
    }
    return count < MAX_OUTLINE_EDGES * 3 / 4 ? divide_sides(pose, sides, count, perimeter, edges)
                                             : join_sides(pose, sides, count, edges);
}
