// Runs the `ray`, `nearest` and `touching` actions, and records their answers.
#include "scene/probes.h"

#include "common/attempt.h"
#include "scene/bodies.h"

static silt_status add_probe(scene *scene, bool is_ray, silt_hit hit)
{
    scene_message ignored;
    const document doc = {.path = "", .message = &ignored};
    if (!reserve_items(&doc, &scene->probes, &scene->probe_capacity, scene->probe_count + 1, sizeof(probe)))
        return SILT_ERROR_MEMORY;
    silt_body_state body = {0};
    const silt_status status = hit.body ? silt_body_get(scene->world, hit.body, &body, sizeof body) : SILT_OK;
    scene->probes[scene->probe_count++] = (probe){.is_ray = is_ray, .hit = hit, .index = body.user_data};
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

static silt_status sum_contacts(const silt_world *world, silt_body body, touching *found)
{
    silt_status status = silt_body_get_contacts(world, body, NULL, sizeof(silt_contact), 0, &found->contacts);
    if (status != SILT_ERROR_BUFFER)
        return status;
    silt_contact *contacts = calloc(found->contacts, sizeof *contacts);
    if (!contacts)
        return SILT_ERROR_MEMORY;
    status =
        silt_body_get_contacts(world, body, contacts, sizeof *contacts, found->contacts, &found->contacts);
    for (uint32_t i = 0; i < found->contacts; i++)
        found->force += (double)contacts[i].force;
    free(contacts);
    return status;
}

// A body that no longer exists touches nothing.
static silt_status find_touching(scene *scene, const action *action)
{
    const silt_body body = if_alive(scene, action->args.body);
    touching found = {0};
    silt_tally tally = {{0}};
    if (body) {
        ATTEMPT(sum_contacts(scene->world, body, &found));
        ATTEMPT(silt_body_get_materials(scene->world, body, &tally));
    }
    for (uint32_t id = 0; id < SILT_MAX_MATERIALS && found.material_count < MAX_PROBED_MATERIALS; id++) {
        found.materials[found.material_count].id = id;
        found.materials[found.material_count].pixels = (uint32_t)tally.pixels[id];
        found.material_count += tally.pixels[id] > 0;
    }
    ATTEMPT(add_probe(scene, false, (silt_hit){.body = body}));
    scene->probes[scene->probe_count - 1].is_touching = true;
    scene->probes[scene->probe_count - 1].touching = found;
    return SILT_OK;
}

const action_kind TOUCHING_ACTION = {find_touching, FIELDS(BODY_FIELD)};
