// Two overlapping areas part fastest along the gradient of their overlap. That is the sum of the normals of
// one outline, taken over the part of it that lies within the other's pixels.
#include "bodies/shapes/untangle.h"

#include "base/random.h"
#include "terrain/overlap.h"

enum {
    ESCAPE_REACH = 64 // px: how far a shape that is wholly buried looks for open space
};

// In px. An outline is sampled this far inside, so that surfaces which only rest on each other do not count.
// The second is for parts too thin for the first.
static const float INSET = 1.5F, THIN_INSET = 0.75F;

// In px. The contact claims this depth, which parts the two at a steady pace.
static const float PUSH_DEPTH = 3;

// In px of outline. Less than this is rounding.
static const float MIN_OVERLAP = 1.5F;

// A gradient that is less than this fraction of the overlapping outline gives no direction.
static const float MIN_GRADIENT = 0.05F;

// A point is dropped if the cosine between its normal and the way out is below this.
static const float OPPOSING_COSINE = -0.3F;

// Sums over the samples that overlap, in the frame of their outline.
typedef struct overlap_sums {
    float length;
    vec normals, points;
} overlap_sums;

// True if a segment of a shape's local frame lies beyond one side of its bounds.
static bool misses_bounds(const shape *shape, vec from, vec to)
{
    const vec low = vec_add(vec_min(from, to), shape->mass.center),
              high = vec_add(vec_max(from, to), shape->mass.center);
    return high.x < (float)shape->bounds.x0 || high.y < (float)shape->bounds.y0 ||
           low.x > (float)shape->bounds.x1 || low.y > (float)shape->bounds.y1;
}

// True if no sample of an edge can be in the other's pixels.
static bool is_out_of_reach(const collider *other, transform to, const edge *edge)
{
    bool misses = other->pose.shape != NULL;
    for (int thick = 0; thick < 2 && misses; thick++) {
        const vec inset = vec_scale(edge->normal, thick ? -INSET : -THIN_INSET);
        misses = misses_bounds(other->pose.shape, transform_point(to, vec_add(edge->from, inset)),
                               transform_point(to, vec_add(edge->to, inset)));
    }
    return misses;
}

static void sample_edge(const collider *own, const collider *other, transform to, const edge *edge,
                        overlap_sums *sums)
{
    const vec along = vec_sub(edge->to, edge->from);
    const float length = vec_length(along);
    const int32_t count = (int32_t)length + 1;
    const float weight = length / (float)count;
    for (int32_t i = 0; i < count; i++) {
        const vec at = vec_add_scaled(edge->from, along, ((float)i + 0.5F) / (float)count);
        const bool thick = collider_covers(own, vec_add_scaled(at, edge->normal, -INSET));
        const vec sample = vec_add_scaled(at, edge->normal, thick ? -INSET : -THIN_INSET);
        if (!collider_covers(other, transform_point(to, sample)))
            continue;
        sums->length += weight;
        sums->normals = vec_add_scaled(sums->normals, edge->normal, weight);
        sums->points = vec_add_scaled(sums->points, sample, weight);
    }
}

// Returns the sums along the world's axes, with the points measured from `origin`.
static overlap_sums sample_outline(const collider *own, const collider *other, position origin)
{
    overlap_sums sums = {0};
    const shape *shape = own->pose.shape;
    if (!shape)
        return sums;
    const transform to = transform_between(&own->pose, &other->pose);
    const vec center = world_to_local(&own->pose, other->pose.at);
    const vec min = vec_offset(center, -other->radius - INSET),
              max = vec_offset(center, other->radius + INSET);
    for (uint32_t i = 0; i < shape->edge_count; i++)
        if (block_meets(&own->blocks[i / LANES], min, max) && !is_out_of_reach(other, to, &shape->edges[i]))
            sample_edge(own, other, to, &shape->edges[i], &sums);
    sums.normals = vec_rotate(sums.normals, own->pose.turn);
    sums.points = vec_add_scaled(vec_rotate(sums.points, own->pose.turn), position_sub(own->pose.at, origin),
                                 sums.length);
    return sums;
}

// Returns the normal for two that cross, or of which one is wholly within the other.
static vec fallback_normal(const collider *first, const collider *second, vec middle, uint64_t seed)
{
    if (!second->terrain)
        return vec_unit_or(position_sub(second->pose.at, first->pose.at),
                           vec_from_angle(PI * random_signed(seed)));
    const vec down = {0, 1};
    cell open;
    if (!collider_covers(second, (vec){0, 0}))
        return vec_unit_or(middle, down);
    if (!sl_terrain_nearest_open(second->terrain, position_pixel(first->pose.at), ESCAPE_REACH, &open))
        return down;
    return vec_unit_or(position_sub(first->pose.at, pixel_center(open)), down);
}

bool sl_untangle(const collider *first, const collider *second, uint64_t seed, touch *found)
{
    const overlap_sums a = sample_outline(first, second, first->pose.at);
    const overlap_sums b = sample_outline(second, first, first->pose.at);
    const float length = a.length + b.length;
    if (length < MIN_OVERLAP)
        return false;
    const vec middle = vec_scale(vec_add(a.points, b.points), 1 / length),
              gradient = vec_sub(a.normals, b.normals);
    const vec normal = vec_length(gradient) > MIN_GRADIENT * length
                           ? vec_unit_or(gradient, (vec){0, 1})
                           : fallback_normal(first, second, middle, seed);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < found->count && kept < MAX_TOUCH_POINTS - 1; i++) {
        const touch_point point = found->points[i];
        if (point.separation > -CERTAIN_DEPTH && vec_dot(point.normal, normal) > OPPOSING_COSINE)
            found->points[kept++] = point;
    }
    found->points[kept] = (touch_point){middle, normal, -PUSH_DEPTH, -PUSH_DEPTH, TOUCH_TANGLE, false, 0, 0};
    found->count = kept + 1;
    return true;
}
