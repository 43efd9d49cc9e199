#include "bodies/footprint/polygon.h"

#include "bodies/footprint/polygon_rows.h"
#include "bodies/shapes/edge_blocks.h"

// In px a step. Under this, no pixel's centre can pass a wall.
static const float MIN_SWEEP = 0.4F;
// In px. A point that is nearer to the outline than this gives no reliable direction.
static const float ON_OUTLINE = 0.05F;

footprint sl_polygon_footprint(const bodies *bodies, const body *body)
{
    const float angle = clamp_f(body->spin * bodies->config->step_seconds, -1, 1);
    const float sweep = vec_length(body->moved) + fabsf(angle) * body->radius;
    return (footprint){.body = body,
                       .pose = pose_of(bodies, body),
                       .rasterize = PICK_KERNEL(bodies->jobs, sl_polygon_rows),
                       .moved = body->moved,
                       .turned = vec_from_angle(angle),
                       .sweep = sweep < MIN_SWEEP ? 0 : min_f(sweep, MAX_SWEEP)};
}

footprint_row sl_polygon_row(const footprint *polygon, int32_t x, int32_t y)
{
    row_cache *cache = polygon->cache;
    if (!cache) {
        footprint_row row;
        polygon->rasterize(polygon, (cell){x, y}, 1, &row);
        return row;
    }
    // Four bands that meet at a point never share a place.
    const cell corner = {x, y & -CACHED_BAND_ROWS};
    const int32_t band = (x >> TILE_SHIFT & 1) + (y & CACHED_BAND_ROWS ? 2 : 0);
    if (!(cache->filled >> band & 1) || cache->corners[band].x != corner.x ||
        cache->corners[band].y != corner.y) {
        polygon->rasterize(polygon, corner, CACHED_BAND_ROWS, cache->rows[band]);
        cache->corners[band] = corner;
        cache->filled |= 1U << band;
    }
    return cache->rows[band][y - corner.y];
}

// Measuring

// Returns the index of the edge that is nearest to a point.
static uint32_t nearest_edge(const shape *shape, vec point)
{
    float least = INFINITY;
    uint32_t nearest = 0;
    for (uint32_t first = 0; first < shape->edge_count; first += LANES) {
        const edge_block *block = &shape->blocks[first / LANES];
        const f32x8 distances = squared_distances(block, offsets_from(block, point));
        EACH_BIT (lane, lane_bits(less(distances, splat(least)))) {
            nearest = distances[lane] < least ? first + (uint32_t)lane : nearest;
            least = min_f(least, distances[lane]);
        }
    }
    return nearest;
}

outline_distance sl_nearest_on_outline(const shape *shape, vec point)
{
    const edge *side = &shape->edges[nearest_edge(shape, point)];
    const vec along = vec_sub(side->to, side->from), offset = vec_sub(point, side->from);
    const float fraction = clamp_f(vec_dot(offset, along) / vec_dot(along, along), 0, 1);
    const vec way = vec_add_scaled(offset, along, -fraction);
    // At a corner, only the two edges together tell the inside from the outside.
    const vec neighbor = fraction == 0 ? side->before : fraction == 1 ? side->after : side->normal;
    const vec outward = vec_add(side->normal, neighbor);
    const float distance = vec_length(way), sign = vec_dot(way, outward) < 0 ? -1 : 1;
    return (outline_distance){sign * distance, distance > ON_OUTLINE ? vec_scale(way, sign / distance)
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
