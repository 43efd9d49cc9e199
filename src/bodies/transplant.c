// Copying bodies between worlds. All memory is reserved first, so that the copying itself cannot fail.
#include "bodies/transplant.h"

#include "base/error.h"
#include "bodies/actors/routes.h"
#include "bodies/joints/joints.h"
#include "bodies/lifecycle.h"
#include "bodies/query/overlap.h"
#include "bodies/shapes/draft.h"
#include "bodies/store/records.h"

#include <stdlib.h>

typedef struct area_query {
    heap *heap;
    box pixels;
    selection *found;
} area_query;

static bool select_body(void *context, const body *body)
{
    const area_query *area_query = context;
    return !box_holds(area_query->pixels, position_pixel(body->at)) ||
           ARRAY_PUSH(area_query->heap, *area_query->found, (sort_entry){.key = body->slot});
}

bool sl_bodies_select(const bodies *bodies, box pixels, selection *selection)
{
    // The second half of the array is the sort's scratch.
    if (!sl_bodies_visit_except(bodies, 0, pixels, select_body,
                                &(area_query){bodies->heap, pixels, selection}) ||
        !ARRAY_RESERVE(bodies->heap, *selection, 2 * selection->count + 1))
        return false;
    sl_sort(selection->at, selection->count, ARRAY_END(*selection));
    return true;
}

typedef struct transplant {
    bodies *to;
    const bodies *from;
    position shift;
    const uint8_t *material_ids;
    selection chosen;      // the values are the slots of the copies
    ARRAY(shape *) shapes; // for each chosen body: a copy of its shape, or null
    joint_list joints;     // those that are copied, in order
} transplant;

static int compare_slot(const void *slot, const void *entry)
{
    const uint64_t wanted = *(const uint32_t *)slot, key = ((const sort_entry *)entry)->key;
    return (wanted > key) - (wanted < key);
}

// Returns the slot of a body's copy, or NO_SLOT if the body is not copied.
static uint32_t copy_of(const transplant *job, uint32_t slot)
{
    const sort_entry *entry = bsearch(&slot, job->chosen.at, job->chosen.count, sizeof *entry, compare_slot);
    return entry ? entry->value : NO_SLOT;
}

// Returns the id of a body's copy, or 0 if the id is stale or the body is not copied.
static silt_body id_of_copy(const transplant *job, silt_body id)
{
    const uint32_t slot = copy_of(job, bodies_slot(job->from, id));
    return slot == NO_SLOT ? 0 : bodies_id(job->to, slot);
}

static position shifted(const transplant *job, position at)
{
    return (position){at.x + job->shift.x, at.y + job->shift.y};
}

static bool is_chosen(const transplant *job, uint32_t slot)
{
    return copy_of(job, slot) != NO_SLOT;
}

static bool is_joint_copied(const transplant *job, const joint *joint)
{
    return is_chosen(job, joint->ends[0]) && (joint->ends[1] == NO_SLOT || is_chosen(job, joint->ends[1]));
}

static bool is_anchored(const joint *joint)
{
    return joint->ends[1] == NO_SLOT && joint->kind != SILT_JOINT_MOTOR;
}

// Making room

static silt_status check_point(const transplant *job, const char *name, position at)
{
    const box bounds = job->to->terrain->bounds;
    const silt_point point = position_to_point(shifted(job, at));
    if (point.x >= 0 && point.y >= 0 && point.x <= bounds.x1 && point.y <= bounds.y1)
        return SILT_OK;
    return FAIL(SILT_ERROR_ARGUMENT, "%s would be at (%g, %g), outside the world", name, point.x, point.y);
}

static bool list_joints(transplant *job)
{
    const bodies *from = job->from;
    for (uint32_t i = 0; i < job->chosen.count; i++) {
        const uint32_t slot = (uint32_t)job->chosen.at[i].key;
        for (uint32_t link = from->cold.at[slot].joints; link != 0;
             link = joint_link_after(from, slot, link)) {
            const joint *joint = &from->components.joints.at[link - 1];
            if (joint->ends[0] == slot && is_joint_copied(job, joint) &&
                !ARRAY_PUSH(from->heap, job->joints, link - 1))
                return false;
        }
    }
    sl_sort_numbers(job->joints.at, job->joints.count);
    return true;
}

static silt_status reserve_joints(const transplant *job)
{
    components *to = &job->to->components;
    uint32_t count = job->joints.count;
    for (uint32_t i = 0; i < count; i++) {
        const joint *joint = &job->from->components.joints.at[job->joints.at[i]];
        if (is_anchored(joint))
            TRY(check_point(job, "a joint's anchor", joint->anchor));
    }
    for (uint32_t link = to->free_joint; link != 0 && count > 0; link = to->joints.at[link - 1].next[0])
        count--;
    if (count > 0 && to->joints.count + count > SILT_MAX_JOINTS)
        return FAIL(SILT_ERROR_LIMIT, "a world holds at most %d joints", SILT_MAX_JOINTS);
    return joints_reserve(to, job->to->heap, to->joints.count + count) ? SILT_OK : FAIL_MEMORY();
}

static silt_status reserve_routes(const transplant *job)
{
    const components *from = &job->from->components;
    uint32_t routes = 0;
    size_t points = 0;
    for (uint32_t i = 0; i < job->chosen.count; i++) {
        const route *route = TABLE_FIND(from->routes, (uint32_t)job->chosen.at[i].key);
        if (!route)
            continue;
        routes++;
        points += route->count;
        for (uint32_t point = route->first; point < route->first + route->count; point++)
            TRY(check_point(job, "a point of a route", from->route_points.at[point]));
    }
    return sl_routes_reserve(job->to, routes, points, job->to->places.count + job->chosen.count)
               ? SILT_OK
               : FAIL_MEMORY();
}

static silt_status copy_shapes(transplant *job)
{
    if (!ARRAY_RESERVE(job->to->heap, job->shapes, job->chosen.count))
        return FAIL_MEMORY();
    for (uint32_t i = 0; i < job->chosen.count; i++) {
        const shape *original = bodies_shape(job->from, (uint32_t)job->chosen.at[i].key);
        shape *copy = NULL;
        if (original)
            TRY(sl_shape_import(&job->to->shapes.pool, original, job->material_ids, &copy));
        job->shapes.at[job->shapes.count++] = copy;
    }
    return SILT_OK;
}

static silt_status reserve(transplant *job)
{
    if (job->chosen.count > SILT_MAX_BODIES - job->to->count)
        return FAIL(SILT_ERROR_LIMIT, "a world holds at most %d bodies", SILT_MAX_BODIES);
    TRY(reserve_joints(job));
    TRY(reserve_routes(job));
    TRY(copy_shapes(job));
    arrivals arrivals = {.slots = job->to->places.count + job->chosen.count};
    body_needs needs = {.shapes = job->from->shapes.count > 0 ? job->chosen.count : 0};
    for (uint32_t i = 0; i < job->chosen.count; i++) {
        const uint32_t slot = (uint32_t)job->chosen.at[i].key;
        const silt_body_def def = sl_bodies_describe(job->from, slot);
        needs_add(&needs, &def);
        arrivals.contact_cache[set_for_type(def.type)] += bodies_at(job->from, slot)->cached_count;
    }
    return sl_bodies_expect(job->to, &arrivals) && sl_bodies_make_room(job->to, &needs) ? SILT_OK
                                                                                        : FAIL_MEMORY();
}

// Copying, which then cannot fail

static uint32_t copy_body(const transplant *job, uint32_t slot, shape *shape)
{
    silt_body_def def = sl_bodies_describe(job->from, slot);
    def.position = position_to_point(shifted(job, bodies_at(job->from, slot)->at));
    return sl_bodies_create_shape(job->to, &def, shape);
}

// Copies the state that a definition leaves out, and redirects references to other bodies to their copies.
static void copy_state(const transplant *job, uint32_t slot, uint32_t copy_slot)
{
    slot_record original;
    const cached_contact *contact_cache = sl_bodies_record(job->from, slot, &original);
    body *copy = bodies_at(job->to, copy_slot);
    copy->flags = original.body.flags;
    cold_data *cold = &job->to->cold.at[copy_slot];
    cold->force = original.cold.force;
    cold->torque = original.cold.torque;
    cold->shooter = id_of_copy(job, original.cold.shooter);

    body_set *set = &job->to->sets[bodies_set_of(job->to, copy_slot)];
    copy->first_cached = set->contact_cache.count;
    for (uint32_t i = 0; i < original.body.cached_count; i++) {
        cached_contact cached = contact_cache[i];
        if (!(cached.partner & TERRAIN_PARTNER))
            cached.partner = copy_of(job, cached.partner);
        if (cached.partner == NO_SLOT)
            continue;
        set->contact_cache.at[set->contact_cache.count++] = cached;
        copy->cached_count++;
    }
}

static void copy_components(const transplant *job, uint32_t slot, uint32_t copy_slot)
{
    const components *from = &job->from->components;
    components *to = &job->to->components;
    const walker *walker = TABLE_FIND(from->walkers, slot);
    if (walker) {
        struct walker *copy = TABLE_FIND(to->walkers, copy_slot);
        *copy = *walker;
        copy->slot = copy_slot;
        copy->ground = id_of_copy(job, walker->ground);
    }
    const detector *detector = TABLE_FIND(from->detectors, slot);
    if (detector)
        TABLE_FIND(to->detectors, copy_slot)->wet = detector->wet;
    if (sl_mark_find(&from->fallen, slot))
        sl_mark_add(&to->fallen, copy_slot);
    const route *route = TABLE_FIND(from->routes, slot);
    if (route) {
        struct route copy = *route;
        copy.slot = copy_slot;
        (void)sl_route_set(job->to, copy, NULL);
        position *points = &to->route_points.at[TABLE_FIND(to->routes, copy_slot)->first];
        for (uint32_t i = 0; i < route->count; i++)
            points[i] = shifted(job, from->route_points.at[route->first + i]);
    }
}

static void copy_joints(const transplant *job)
{
    for (uint32_t i = 0; i < job->joints.count; i++) {
        joint copy = job->from->components.joints.at[job->joints.at[i]];
        copy.anchor = is_anchored(&copy) ? shifted(job, copy.anchor) : (position){0, 0};
        for (int end = 0; end < 2; end++)
            copy.ends[end] = copy_of(job, copy.ends[end]);
        (void)sl_joint_create(job->to, &copy);
    }
}

static void copy_all(const transplant *job)
{
    sort_entry *chosen = job->chosen.at;
    for (uint32_t i = 0; i < job->chosen.count; i++)
        chosen[i].value = copy_body(job, (uint32_t)chosen[i].key, job->shapes.at[i]);
    for (uint32_t i = 0; i < job->chosen.count; i++) {
        copy_state(job, (uint32_t)chosen[i].key, chosen[i].value);
        copy_components(job, (uint32_t)chosen[i].key, chosen[i].value);
    }
    copy_joints(job);
    sl_bodies_sort_if_stale(job->to);
}

silt_status sl_bodies_transplant(bodies *to, const bodies *from, box pixels, cell shift,
                                 const uint8_t *material_ids)
{
    transplant job = {.to = to, .from = from, .shift = pixel_corner(shift), .material_ids = material_ids};
    const silt_status status =
        sl_bodies_select(from, pixels, &job.chosen) && list_joints(&job) ? reserve(&job) : FAIL_MEMORY();
    if (status == SILT_OK)
        copy_all(&job);
    for (uint32_t i = 0; i < job.shapes.count; i++)
        sl_shape_release(&to->shapes.pool, job.shapes.at[i]);
    ARRAY_FREE(to->heap, job.shapes);
    ARRAY_FREE(from->heap, job.chosen);
    ARRAY_FREE(from->heap, job.joints);
    return status;
}
