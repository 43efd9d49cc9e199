// Searches squares of doubling size around a point. Distances to circles are measured on the same grid as in
// the search for targets, so the two always agree on those.
#include "bodies/query/nearest.h"

#include "bodies/query/overlap.h"
#include "bodies/query/shape_distance.h"

// px. The first square reaches a few typical bodies across, which is enough in a crowd.
static const float FIRST_REACH = 16;

typedef struct nearest_search {
    const bodies *bodies;
    position center;
    cell at;
    uint32_t mask, ignored;
    float best; // The squared distance to the nearest body so far, in grid units.
    uint32_t slot;
} nearest_search;

// Returns the squared distance to a shape's nearest pixel in grid units, or infinity if it cannot be the
// best.
static float measure_shape(const nearest_search *search, const body *body)
{
    const pose pose = pose_of(search->bodies, body);
    shape_point nearest;
    const bool in_reach = sl_shape_nearest(pose.shape, world_to_picture(&pose, search->center),
                                           sqrtf(search->best) * GRID_UNIT + 1, &nearest);
    return in_reach ? square(nearest.distance / GRID_UNIT) : INFINITY;
}

static bool keep_if_nearer(void *context, const body *body)
{
    nearest_search *search = context;
    const cell at = grid_point(body->at);
    const float distance = body->flags & BODY_SHAPE
                               ? measure_shape(search, body)
                               : square((float)(at.x - search->at.x)) + square((float)(at.y - search->at.y));
    if (body->category & search->mask && body->slot != search->ignored &&
        (distance < search->best || (distance == search->best && body->slot < search->slot))) {
        search->best = distance;
        search->slot = body->slot;
    }
    return true;
}

uint32_t sl_bodies_nearest(const bodies *bodies, position center, float range, uint32_t mask,
                           uint32_t ignored)
{
    nearest_search search = {bodies, center, grid_point(center), mask, ignored, square(range / GRID_UNIT),
                             NO_SLOT};
    // The search is over once it has covered the distance to the best body so far, or the whole range.
    float reach = 0, needed = range;
    do {
        reach = max_f(min_f(2 * reach, needed), FIRST_REACH);
        sl_bodies_visit_except(bodies, BODY_PROJECTILE, box_around(center, reach), keep_if_nearer, &search);
        needed = sqrtf(search.best) * GRID_UNIT;
    } while (reach < needed);
    return search.slot;
}
