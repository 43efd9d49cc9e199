// Searches around each body in the order of the slots, and sorts its partners by id, so that the order of the
// pairs does not depend on the grid.
#include "bodies/query/close_pairs.h"

#include "base/abi.h"
#include "base/error.h"
#include "base/sort.h"
#include "bodies/query/overlap.h"
#include "bodies/query/shape_distance.h"

typedef struct pair_search {
    const bodies *bodies;
    const body *body; // The body whose partners are being listed.
    float gap;
    uint32_t mask;
    char *pairs;
    size_t stride;
    uint32_t capacity;
    uint64_t count;
} pair_search;

static bool list_pair(void *context, const body *other)
{
    pair_search *search = context;
    const body *own = search->body;
    const vec offset = position_sub(other->at, own->at);
    const float gap = vec_length(offset) - own->radius - other->radius;
    if (gap > search->gap || !(other->category & search->mask))
        return true;
    const silt_body a = bodies_id(search->bodies, own->slot), b = bodies_id(search->bodies, other->slot);
    // Each pair is met from both sides, and is listed from that of the lower id.
    if (a >= b)
        return true;
    separation apart;
    const bool has_shape = (own->flags | other->flags) & BODY_SHAPE;
    if (has_shape && !sl_shape_separation(search->bodies, own, other, search->gap, &apart))
        return true;
    search->count++;
    if (search->count > search->capacity)
        return true;
    if (!has_shape) {
        const vec normal = vec_unit_or(offset, (vec){0, 1});
        apart = (separation){position_add(own->at, vec_scale(normal, own->radius + gap / 2)), normal, gap};
    }
    const silt_pair pair = {a, b, position_to_point(apart.point), apart.normal, apart.gap, 0};
    sl_record_out(search->pairs, search->stride, search->count - 1, &pair, sizeof pair);
    return true;
}

static bool partner_precedes(const void *first, const void *second)
{
    return ((const silt_pair *)first)->b < ((const silt_pair *)second)->b;
}

silt_status sl_bodies_close_pairs(const bodies *bodies, float gap, uint32_t mask, silt_pair *pairs,
                                  size_t stride, uint32_t capacity, uint32_t *count)
{
    pair_search search = {bodies, NULL, gap, mask, (char *)pairs, stride, capacity, 0};
    for (uint32_t slot = 0; slot < bodies->places.count; slot++) {
        if (bodies->places.at[slot] == NO_PLACE)
            continue;
        const body *own = bodies_at(bodies, slot);
        if (!(own->category & mask) || own->flags & BODY_PROJECTILE)
            continue;
        search.body = own;
        const uint64_t first = search.count;
        sl_bodies_visit_except(bodies, BODY_PROJECTILE, box_around(own->at, own->radius + gap), list_pair,
                               &search);
        if (search.count > UINT32_MAX)
            return FAIL(SILT_ERROR_LIMIT, "there are over %u pairs", UINT32_MAX);
        if (search.count > first && search.count <= capacity)
            sl_sort_in_place(search.pairs + first * stride, stride, (uint32_t)(search.count - first),
                             partner_precedes);
    }
    *count = (uint32_t)search.count;
    return SILT_OK;
}
