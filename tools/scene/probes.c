// Runs the `ray` and `nearest` actions, and records their answers.
#include "scene/probes.h"

#include "scene/bodies.h"

static silt_status add_probe(scene *scene, bool is_ray, silt_hit hit)
{
    scene_message ignored;
    const document doc = {.path = "", .message = &ignored};
    if (!reserve_items(&doc, &scene->probes, &scene->probe_capacity, scene->probe_count + 1, sizeof(probe)))
        return SILT_ERROR_MEMORY;
    silt_body_state body = {0};
    const silt_status status = hit.body ? silt_body_get(scene->world, hit.body, &body, sizeof body) : SILT_OK;
    scene->probes[scene->probe_count++] = (probe){is_ray, hit, body.user_data};
    return status;
}

// A query is still answered if the body that it should ignore no longer exists.
static silt_body if_alive(const scene *scene, silt_body body)
{
    return silt_body_exists(scene->world, body) ? body : 0;
}

static silt_status cast(scene *scene, const action *action)
{
    silt_ray ray = action->ray;
    ray.ignore = if_alive(scene, ray.ignore);
    silt_hit hit;
    const silt_status status = silt_cast(scene->world, &ray, &hit, sizeof hit);
    return status == SILT_OK ? add_probe(scene, true, hit) : status;
}

static void set_ray_defaults(action *action)
{
    silt_ray_init(&action->ray, sizeof action->ray, (silt_point){0, 0}, (silt_point){0, 0});
}

// These are in the order of the SILT_STOP_ bits.
static const char *const STOPS[] = {"opaque", "solid", "liquid", NULL};

#define END_FIELD(end) FIELD(#end, read_point, action, ray.end, WITHIN(SILT_MAX_RANGE), .required = true)

const action_kind RAY_ACTION = {
    cast,
    FIELDS(END_FIELD(from), END_FIELD(to),
           FIELD("radius", read_float, action, ray.radius, RANGE(0, SILT_MAX_RADIUS)),
           FIELD("stops", read_choices, action, ray.stops, .words = STOPS),
           FIELD("mask", read_uint32, action, ray.mask, ANY_BITS),
           FIELD("ignore", read_body, action, ray.ignore)),
    .set_defaults = set_ray_defaults};

static silt_status find_nearest(scene *scene, const action *action)
{
    const action_args *args = &action->args;
    silt_hit hit = {0};
    const silt_status status = silt_query_nearest(scene->world, args->at, args->radius, args->mask,
                                                  if_alive(scene, args->body), &hit.body);
    return status == SILT_OK ? add_probe(scene, false, hit) : status;
}

static void set_nearest_defaults(action *action)
{
    action->args = (action_args){.radius = SILT_MAX_RANGE, .mask = SILT_ALL_CATEGORIES};
}

const action_kind NEAREST_ACTION = {
    find_nearest,
    FIELDS(POSITION_FIELD("at"), FIELD("range", read_float, action, args.radius, RANGE(0, SILT_MAX_RANGE)),
           FIELD("mask", read_uint32, action, args.mask, ANY_BITS),
           FIELD("ignore", read_body, action, args.body)),
    .set_defaults = set_nearest_defaults};
