// The public functions of query.h.
#include "api/arguments.h"
#include "base/sort.h"
#include "bodies/query/area.h"
#include "bodies/query/close_pairs.h"
#include "bodies/query/nearest.h"
#include "coupling/depth.h"
#include "terrain/contact.h"
#include "terrain/read.h"
#include "world/cast.h"
#include "world/free_place.h"

// Checks a point of a query, whose coordinates in the bodies' grid must not overflow.
static silt_status check_query_point(const char *name, silt_point point)
{
    TRY(sl_check_range(name, point.x, -SILT_MAX_RANGE, SILT_MAX_RANGE));
    return sl_check_range(name, point.y, -SILT_MAX_RANGE, SILT_MAX_RANGE);
}

static silt_status check_batch_size(const char *name, uint32_t count)
{
    if (count > SILT_MAX_BATCH)
        return FAIL(SILT_ERROR_LIMIT, "a batch holds at most %d %s", SILT_MAX_BATCH, name);
    return SILT_OK;
}

// Rays and circle casts

static const silt_ray DEFAULT_RAY = {
    .struct_size = sizeof(silt_ray), .stops = SILT_STOP_OPAQUE, .mask = SILT_ALL_CATEGORIES};

void silt_ray_init(silt_ray *ray, size_t size, silt_point from, silt_point to)
{
    silt_ray defaults = DEFAULT_RAY;
    defaults.from = from;
    defaults.to = to;
    sl_struct_out(ray, size, &defaults, sizeof defaults);
}

// Returns a ray with all its fields: the caller's own if it has them, and otherwise a copy in `spare` with
// defaults for the rest. Returns null and sets the message if its size is wrong.
static const silt_ray *whole_ray(const void *given, silt_ray *spare)
{
    if (((const silt_ray *)given)->struct_size == sizeof *spare)
        return given;
    *spare = DEFAULT_RAY;
    return sl_struct_in("ray", spare, sizeof *spare, given) == SILT_OK ? spare : NULL;
}

static silt_status check_ray(const silt_world *world, const silt_ray *ray)
{
    if (!ray)
        return SILT_ERROR_ARGUMENT;
    TRY(sl_check_range("stops", ray->stops, 0, SILT_STOP_ALL));
    TRY(check_query_point("from", ray->from));
    TRY(check_query_point("to", ray->to));
    TRY(sl_check_range("radius", ray->radius, 0, SILT_MAX_RADIUS));
    uint32_t ignored;
    return ray->ignore ? sl_find_body(world, ray->ignore, &ignored) : SILT_OK;
}

silt_status silt_cast(const silt_world *world, const silt_ray *ray, silt_hit *hit, size_t size)
{
    ENTER(world);
    REQUIRE(ray);
    REQUIRE(hit);
    silt_ray spare;
    ray = whole_ray(ray, &spare);
    TRY(check_ray(world, ray));
    silt_hit found;
    sl_world_cast(world, ray, &found);
    sl_record_out(hit, size, 0, &found, sizeof found);
    return SILT_OK;
}

typedef struct ray_batch {
    const silt_world *world;
    const char *rays;
    silt_hit *hits;
    size_t ray_stride, hit_stride;
    uint32_t count;
} ray_batch;

static void cast_block(void *context, uint32_t block)
{
    const ray_batch *batch = context;
    const span indices = block_span(block, MAX_CASTS, batch->count);
    const uint32_t count = indices.end - indices.first;
    const char *rays = batch->rays + indices.first * batch->ray_stride;
    silt_ray spares[MAX_CASTS];
    const silt_ray *whole[MAX_CASTS] = {0};
    silt_hit hits[MAX_CASTS];
    for (uint32_t i = 0; i < count; i++)
        whole[i] = whole_ray(rays + i * batch->ray_stride, &spares[i]);
    sl_world_cast_many(batch->world, whole, count, hits);
    for (uint32_t i = 0; i < count; i++)
        sl_record_out(batch->hits, batch->hit_stride, indices.first + i, &hits[i], sizeof *hits);
}

silt_status silt_cast_batch(silt_world *world, const silt_ray *rays, size_t ray_stride, uint32_t count,
                            silt_hit *hits, size_t hit_stride)
{
    ENTER(world);
    TRY(check_batch_size("rays", count));
    TRY(sl_check_buffer(rays, ray_stride, count, count));
    if (count > 1 && ray_stride % alignof(silt_ray) != 0)
        return FAIL(SILT_ERROR_ARGUMENT, "the stride is %zu, which no array of rays has", ray_stride);
    TRY(sl_check_buffer(hits, hit_stride, count, count));
    ray_batch batch = {world, (const char *)rays, hits, ray_stride, hit_stride, count};
    for (uint32_t i = 0; i < count; i++) {
        silt_ray spare;
        const silt_status status = check_ray(world, whole_ray(batch.rays + i * ray_stride, &spare));
        if (status != SILT_OK)
            return FAIL(status, "ray %u: %s", i, silt_error_message());
    }
    // A large batch repays sorting the bodies that were added since the last step.
    if (count >= MAX_CASTS)
        sl_bodies_sort_all(&world->bodies);
    sl_jobs_run(&world->jobs, "rays", cast_block, &batch, divide_up(count, MAX_CASTS));
    return SILT_OK;
}

// Neighbours

silt_status silt_visit_circle(const silt_world *world, silt_point center, float radius, uint32_t mask,
                              silt_body_visitor *visit, void *context)
{
    ENTER(world);
    REQUIRE(visit);
    TRY(check_query_point("center", center));
    TRY(sl_check_range("radius", radius, 0, SILT_MAX_RANGE));
    sl_bodies_visit_area(&world->bodies, (query_area){center, center, radius, mask}, visit, context);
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
        sl_bodies_visit_area(&world->bodies,
                             (query_area){{pixels.x0, pixels.y0}, {pixels.x1, pixels.y1}, 0, mask}, visit,
                             context);
    return SILT_OK;
}

// The caller's buffer of ids. Once it is full, further ids are only counted.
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

silt_status silt_query_pairs(const silt_world *world, float gap, uint32_t mask, silt_pair *pairs,
                             size_t stride, uint32_t capacity, uint32_t *count)
{
    ENTER(world);
    REQUIRE(count);
    TRY(sl_check_range("gap", gap, 0, SILT_MAX_RANGE));
    TRY(sl_check_buffer(pairs, stride, capacity, 0));
    if (capacity > 0 && (stride < MIN_SIZE_OF_PAIR || stride % alignof(silt_pair) != 0))
        return FAIL(SILT_ERROR_ARGUMENT, "the stride is %zu, which no array of pairs has", stride);
    TRY(sl_bodies_close_pairs(&world->bodies, gap, mask, pairs, stride, capacity, count));
    return sl_check_buffer(pairs, stride, capacity, *count);
}

silt_status silt_query_nearest(const silt_world *world, silt_point at, float range, uint32_t mask,
                               silt_body ignore, silt_body *nearest)
{
    ENTER(world);
    REQUIRE(nearest);
    TRY(check_query_point("at", at));
    TRY(sl_check_range("range", range, 0, SILT_MAX_RANGE));
    uint32_t ignored;
    TRY(sl_find_optional_body(world, ignore, &ignored));
    const uint32_t slot = sl_bodies_nearest(&world->bodies, position_from_point(at), range, mask, ignored);
    *nearest = slot == NO_SLOT ? 0 : bodies_id(&world->bodies, slot);
    return SILT_OK;
}

// Places

silt_status silt_query_material(const silt_world *world, silt_point at, uint32_t *material)
{
    ENTER(world);
    REQUIRE(material);
    TRY(check_query_point("at", at));
    const cell pixel = {(int32_t)floor(at.x), (int32_t)floor(at.y)};
    *material =
        box_holds(world->terrain.bounds, pixel) ? terrain_pixel(&world->terrain, pixel).material : SILT_AIR;
    return SILT_OK;
}

silt_status silt_query_depth(const silt_world *world, silt_body body, float *depth)
{
    ENTER(world);
    REQUIRE(depth);
    uint32_t slot;
    TRY(sl_find_body(world, body, &slot));
    *depth = sl_measure_depth(&world->coupling, bodies_at(&world->bodies, slot)).depth;
    return SILT_OK;
}

silt_status silt_query_pushes(const silt_world *world, silt_point center, float radius, silt_push *pushes,
                              size_t stride, uint32_t capacity, uint32_t *count)
{
    ENTER(world);
    TRY(check_query_point("center", center));
    TRY(sl_check_range("radius", radius, 0, SILT_MAX_RADIUS));
    const terrain *terrain = &world->terrain;
    const position at = position_from_point(center);
    push_vector found[MAX_PUSHES];
    silt_push known[SILT_MAX_PUSHES];
    const bool buried = terrain_has(terrain, MASK_SOLID, position_pixel(at));
    const uint32_t total = buried ? 0 : sl_terrain_push_vectors(terrain, at, radius, CONTACT_MARGIN, found);
    for (uint32_t i = 0; i < total; i++)
        known[i] =
            (silt_push){found[i].normal, found[i].separation, terrain_surface(terrain, found[i].pixel)};
    return sl_records_out(pushes, stride, capacity, count, known, sizeof *known, total);
}

silt_status silt_query_free_place(const silt_world *world, silt_point at, float radius, float range,
                                  uint32_t mask, silt_point *place, bool *found)
{
    ENTER(world);
    REQUIRE(place);
    REQUIRE(found);
    TRY(check_query_point("at", at));
    TRY(sl_check_range("radius", radius, SILT_MIN_RADIUS, SILT_MAX_RADIUS));
    TRY(sl_check_range("range", range, 0, SILT_MAX_PLACE_RANGE));
    cell offset;
    *found = sl_world_find_free_place(world, position_from_point(at), radius, range, mask, &offset);
    *place = (silt_point){at.x + offset.x, at.y + offset.y};
    return SILT_OK;
}

// Targets

// The limit of health and damage, which keeps their sums far from overflowing a float.
static const double MAX_HEALTH = 1e20;

void silt_targeting_init(silt_targeting *targeting, size_t size, uint32_t mask)
{
    // The default stride cannot follow `sizeof`: a program that relies on it has records of the size it was
    // built with.
    const silt_targeting defaults = {.masks = {mask}, .health_stride = DEFAULT_SIZE_OF_HEALTH};
    sl_struct_out(targeting, size, &defaults, sizeof defaults);
}

static silt_status read_seeker(const silt_world *world, const silt_seeker *seekers, size_t stride,
                               uint32_t index, seeker *seeker)
{
    silt_seeker given = {0};
    sl_record_in(&given, sizeof given, seekers, stride, index);
    TRY(check_query_point("position", given.position));
    TRY(sl_check_range("range", given.range, 0, SILT_MAX_RANGE));
    TRY(sl_check_range("damage", given.damage, 0, MAX_HEALTH));
    *seeker = (struct seeker){
        .position = given.position, .target = NO_SLOT, .range = given.range, .damage = given.damage};
    return sl_find_optional_body(world, given.self, &seeker->self);
}

static silt_status read_health(const silt_world *world, const silt_targeting *targeting, uint32_t index,
                               target_query *query)
{
    silt_health given = {0};
    sl_record_in(&given, sizeof given, targeting->healths, targeting->health_stride, index);
    uint32_t slot;
    TRY(sl_find_body(world, given.body, &slot));
    TRY(sl_check_range("health", given.health, -MAX_HEALTH, MAX_HEALTH));
    query->healths.at[slot] = given.health;
    query->mortal.at[query->mortal.count++] = slot;
    return SILT_OK;
}

static silt_status read_healths(silt_world *world, const silt_targeting *targeting)
{
    target_query *target_query = &world->target_query;
    target_query->spreads_fire = targeting->health_count > 0;
    const uint32_t slots = target_query->spreads_fire ? world->bodies.places.count : 0;
    if (!sl_target_query_reset_healths(target_query, &world->heap, slots) ||
        !ARRAY_RESERVE(&world->heap, target_query->mortal, targeting->health_count))
        return FAIL_MEMORY();
    for (uint32_t i = 0; i < targeting->health_count; i++) {
        const silt_status status = read_health(world, targeting, i, target_query);
        if (status != SILT_OK)
            return FAIL(status, "health %u: %s", i, silt_error_message());
    }
    return SILT_OK;
}

static silt_status read_seekers(silt_world *world, const silt_seeker *seekers, size_t stride, uint32_t count)
{
    if (!ARRAY_RESIZE(&world->heap, world->target_query.seekers, count))
        return FAIL_MEMORY();
    for (uint32_t i = 0; i < count; i++) {
        const silt_status status = read_seeker(world, seekers, stride, i, &world->target_query.seekers.at[i]);
        if (status != SILT_OK)
            return FAIL(status, "seeker %u: %s", i, silt_error_message());
    }
    return SILT_OK;
}

silt_status silt_find_targets(silt_world *world, const silt_targeting *targeting, const silt_seeker *seekers,
                              size_t stride, uint32_t count, silt_body *targets)
{
    ENTER(world);
    silt_targeting rules;
    silt_targeting_init(&rules, sizeof rules, 0);
    TRY(sl_struct_in("targeting", &rules, sizeof rules, targeting));
    TRY(sl_check_range("stops", rules.stops, 0, SILT_STOP_OPAQUE | SILT_STOP_SOLID));
    TRY(check_batch_size("seekers", count));
    TRY(sl_check_records("seekers", seekers, stride, MIN_SIZE_OF_SEEKER, count));
    TRY(check_batch_size("healths", rules.health_count));
    TRY(sl_check_records("healths", rules.healths, rules.health_stride, MIN_SIZE_OF_HEALTH,
                         rules.health_count));
    if (count > 0)
        REQUIRE(targets);
    TRY(read_seekers(world, seekers, stride, count));
    TRY(read_healths(world, &rules));

    target_query *target_query = &world->target_query;
    target_query->bodies = &world->bodies;
    target_query->occluder_masks = masks_for_stops(rules.stops);
    if (count > 0 && !sl_target_query_run(target_query, rules.masks))
        return FAIL_MEMORY();
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = target_query->seekers.at[i].target;
        targets[i] = slot == NO_SLOT ? 0 : bodies_id(&world->bodies, slot);
    }
    return SILT_OK;
}
