// The actions that ask a question, `ray` and `nearest`, and the list of their answers.
#include "scene/actions.h"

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

const probe *scene_probes(const scene *scene, size_t *count)
{
    *count = scene->probe_count;
    return scene->probes;
}

// Every probe gets its answer, even if the body that it was to pass over is gone.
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

static void default_to_sight(action *action)
{
    silt_ray_init(&action->ray, sizeof action->ray, (silt_point){0, 0}, (silt_point){0, 0});
}

// In the order of the SILT_STOP_ bits.
static const char *const STOPS[] = {"opaque", "solid", "liquid", NULL};

#define END_FIELD(end) FIELD(#end, read_point, action, ray.end, WITHIN(SILT_MAX_RANGE), .required = true)

const action_kind RAY_ACTION = {
    cast,
    FIELDS(END_FIELD(from), END_FIELD(to),
           FIELD("radius", read_float, action, ray.radius, RANGE(0, SILT_MAX_RADIUS)),
           FIELD("stops", read_choices, action, ray.stops, .words = STOPS),
           FIELD("mask", read_uint32, action, ray.mask, ANY_BITS),
           FIELD("ignore", read_body, action, ray.ignore)),
    .set_defaults = default_to_sight};

static silt_status find_nearest(scene *scene, const action *action)
{
    const arguments *with = &action->with;
    silt_hit hit = {0};
    const silt_status status = silt_query_nearest(scene->world, with->at, with->radius, with->mask,
                                                  if_alive(scene, with->body), &hit.body);
    return status == SILT_OK ? add_probe(scene, false, hit) : status;
}

static void default_to_anything(action *action)
{
    action->with = (arguments){.radius = SILT_MAX_RANGE, .mask = SILT_ALL_CATEGORIES};
}

const action_kind NEAREST_ACTION = {
    find_nearest,
    FIELDS(PLACE_FIELD("at"), FIELD("range", read_float, action, with.radius, RANGE(0, SILT_MAX_RANGE)),
           FIELD("mask", read_uint32, action, with.mask, ANY_BITS),
           FIELD("ignore", read_body, action, with.body)),
    .set_defaults = default_to_anything};
