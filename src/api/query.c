// The public functions of query.h that find neighbours.
#include "base/abi.h"
#include "world/world.h"

// The nearest body is first looked for this far around, in px, and then twice as far each time.
static const float FIRST_REACH = 16;

// The points within `radius` px of a rectangle: a circle if that is a point.
typedef struct area {
    silt_point min, max;
    float radius;
    uint32_t mask;
} area;

typedef struct gathering {
    const bodies *bodies;
    area area;
    silt_body_visitor *visit;
    void *context;
} gathering;

static double beyond(double value, double min, double max)
{
    return value < min ? min - value : value > max ? value - max : 0;
}

static bool pass_on(void *context, const body *body)
{
    const gathering *gathering = context;
    const area *area = &gathering->area;
    const silt_point at = position_to_point(body->at);
    const double x = beyond(at.x, area->min.x, area->max.x), y = beyond(at.y, area->min.y, area->max.y);
    const double reach = (double)area->radius + (double)body->radius;
    return !(body->category & area->mask) || x * x + y * y >= reach * reach ||
           gathering->visit(gathering->context, bodies_id(gathering->bodies, body->slot),
                            gathering->bodies->cold.at[body->slot].user_data);
}

static void visit_area(const silt_world *world, area area, silt_body_visitor *visit, void *context)
{
    const box pixels = box_union(box_around(position_from_point(area.min), area.radius),
                                 box_around(position_from_point(area.max), area.radius));
    sl_bodies_visit_except(&world->bodies, BODY_PROJECTILE, pixels, pass_on,
                           &(gathering){&world->bodies, area, visit, context});
}

silt_status silt_visit_circle(const silt_world *world, silt_point center, float radius, uint32_t mask,
                              silt_body_visitor *visit, void *context)
{
    ENTER(world);
    REQUIRE(visit);
    TRY(sl_check_in_range("center", center));
    TRY(sl_check_range("radius", radius, 0, SILT_MAX_RANGE));
    visit_area(world, (area){center, center, radius, mask}, visit, context);
    return SILT_OK;
}

silt_status silt_visit_rect(const silt_world *world, silt_rect rect, uint32_t mask, silt_body_visitor *visit,
                            void *context)
{
    ENTER(world);
    REQUIRE(visit);
    TRY(sl_check_rect(rect));
    const box pixels = box_from_rect(rect);
    if (!box_is_empty(pixels))
        visit_area(world, (area){{pixels.x0, pixels.y0}, {pixels.x1, pixels.y1}, 0, mask}, visit, context);
    return SILT_OK;
}

// The caller's buffer. It counts on once that is full.
typedef struct id_list {
    silt_body *ids;
    uint32_t capacity, count;
} id_list;

static bool list_id(void *context, silt_body body, uint64_t user_data)
{
    id_list *list = context;
    (void)user_data;
    if (list->count < list->capacity)
        list->ids[list->count] = body;
    list->count++;
    return true;
}

static silt_status open_list(id_list *list, silt_body *ids, uint32_t capacity, const uint32_t *count)
{
    REQUIRE(count);
    *list = (id_list){.capacity = capacity};
    list->ids = ids;
    return sl_check_buffer(ids, sizeof *ids, capacity, 0);
}

static silt_status close_list(const id_list *list, uint32_t *count)
{
    *count = list->count;
    TRY(sl_check_buffer(list->ids, sizeof *list->ids, list->capacity, list->count));
    sl_sort_numbers(list->ids, list->count);
    return SILT_OK;
}

silt_status silt_query_circle(const silt_world *world, silt_point center, float radius, uint32_t mask,
                              silt_body *bodies, uint32_t capacity, uint32_t *count)
{
    id_list list;
    TRY(open_list(&list, bodies, capacity, count));
    TRY(silt_visit_circle(world, center, radius, mask, list_id, &list));
    return close_list(&list, count);
}

silt_status silt_query_rect(const silt_world *world, silt_rect rect, uint32_t mask, silt_body *bodies,
                            uint32_t capacity, uint32_t *count)
{
    id_list list;
    TRY(open_list(&list, bodies, capacity, count));
    TRY(silt_visit_rect(world, rect, mask, list_id, &list));
    return close_list(&list, count);
}

// Pairs

typedef struct pairing {
    const bodies *bodies;
    const body *body;
    float gap;
    uint32_t mask;
    char *pairs;
    size_t stride;
    uint32_t capacity;
    uint64_t count;
} pairing;

static bool list_pair(void *context, const body *other)
{
    pairing *pairing = context;
    const body *own = pairing->body;
    const vec offset = position_sub(other->at, own->at);
    const float gap = vec_length(offset) - own->radius - other->radius;
    if (gap > pairing->gap || !(other->category & pairing->mask))
        return true;
    const silt_body a = bodies_id(pairing->bodies, own->slot), b = bodies_id(pairing->bodies, other->slot);
    if (a >= b || pairing->count++ >= pairing->capacity)
        return true;
    const vec normal = vec_unit_or(offset, (vec){0, 1});
    const position between = position_add(own->at, vec_scale(normal, own->radius + gap / 2));
    const silt_pair pair = {a, b, position_to_point(between), normal, gap, 0};
    sl_record_out(pairing->pairs, pairing->stride, pairing->count - 1, &pair, sizeof pair);
    return true;
}

static bool partner_precedes(const void *first, const void *second)
{
    return ((const silt_pair *)first)->b < ((const silt_pair *)second)->b;
}

silt_status silt_query_pairs(const silt_world *world, float gap, uint32_t mask, silt_pair *pairs,
                             size_t stride, uint32_t capacity, uint32_t *count)
{
    ENTER(world);
    REQUIRE(count);
    TRY(sl_check_range("gap", gap, 0, SILT_MAX_RANGE));
    TRY(sl_check_buffer(pairs, stride, capacity, 0));
    if (capacity > 0 && (stride < offsetof(silt_pair, point) || stride % alignof(silt_pair) != 0))
        return FAIL(SILT_ERROR_ARGUMENT, "the stride is %zu, which no array of pairs has", stride);
    const bodies *bodies = &world->bodies;
    pairing pairing = {bodies, NULL, gap, mask, (char *)pairs, stride, capacity, 0};
    for (uint32_t slot = 0; slot < bodies->places.count; slot++) {
        if (bodies->places.at[slot] == NO_PLACE)
            continue;
        const body *own = pairing.body = bodies_at(bodies, slot);
        if (!(own->category & mask) || own->flags & BODY_PROJECTILE)
            continue;
        const uint64_t first = pairing.count;
        sl_bodies_visit_except(bodies, BODY_PROJECTILE, box_around(own->at, own->radius + gap), list_pair,
                               &pairing);
        if (pairing.count > UINT32_MAX)
            return FAIL(SILT_ERROR_LIMIT, "there are over %u pairs", UINT32_MAX);
        if (pairing.count > first && pairing.count <= capacity)
            sl_sort_in_place(pairing.pairs + first * stride, stride, (uint32_t)(pairing.count - first),
                             partner_precedes);
    }
    *count = (uint32_t)pairing.count;
    return sl_check_buffer(pairs, stride, capacity, *count);
}

// The nearest body

// It measures as a batch of seekers does, so the two always agree.
typedef struct seeking {
    cell at;
    uint32_t mask, ignored;
    float best; // the square of a distance, in grid units
    uint32_t slot;
} seeking;

static bool try_nearer(void *context, const body *body)
{
    seeking *seeking = context;
    const cell at = grid_point(body->at);
    const float distance = square((float)(at.x - seeking->at.x)) + square((float)(at.y - seeking->at.y));
    if (body->category & seeking->mask && body->slot != seeking->ignored &&
        (distance < seeking->best || (distance == seeking->best && body->slot < seeking->slot))) {
        seeking->best = distance;
        seeking->slot = body->slot;
    }
    return true;
}

silt_status silt_query_nearest(const silt_world *world, silt_point at, float range, uint32_t mask,
                               silt_body ignore, silt_body *nearest)
{
    ENTER(world);
    REQUIRE(nearest);
    TRY(sl_check_in_range("at", at));
    TRY(sl_check_range("range", range, 0, SILT_MAX_RANGE));
    const position center = position_from_point(at);
    seeking seeking = {grid_point(center), mask, NO_SLOT, square(range / GRID_UNIT), NO_SLOT};
    TRY(sl_find_optional_body(world, ignore, &seeking.ignored));
    for (float reach = 0, needed = range; reach == 0 || reach < needed;) {
        reach = max_f(min_f(2 * reach, needed), FIRST_REACH);
        sl_bodies_visit_except(&world->bodies, BODY_PROJECTILE, box_around(center, reach), try_nearer,
                               &seeking);
        needed = sqrtf(seeking.best) * GRID_UNIT;
    }
    *nearest = seeking.slot == NO_SLOT ? 0 : bodies_id(&world->bodies, seeking.slot);
    return SILT_OK;
}

silt_status silt_profile_get_bands(const silt_world *world, int32_t *lefts, uint32_t capacity,
                                   uint32_t *count)
{
    REQUIRE(world);
    REQUIRE(count);
    int32_t left;
    for (*count = 0; sl_bodies_band(&world->bodies, *count, &left);)
        ++*count;
    TRY(sl_check_buffer(lefts, sizeof *lefts, capacity, *count));
    for (uint32_t i = 0; i < *count; i++)
        sl_bodies_band(&world->bodies, i, &lefts[i]);
    return SILT_OK;
}
