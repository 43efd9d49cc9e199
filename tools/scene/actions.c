// A scene's `actions`. All are checked when the scene is read, and done when their step comes.
//
// A new kind needs a function that does it and a row in ACTION_FIELDS.
#include "scene/sections.h"

#include <stdlib.h>

#define STRONGEST_PUSH 1e18

typedef silt_status performer(scene *scene, const action *action);

struct action {
    performer *perform;
    uint32_t line;
    uint32_t kinds; // how many its entry named, which must be one
    uint64_t step, until;
    uint32_t every;
    union {
        stroke stroke;
        struct {
            silt_body body;
            silt_point at;
            silt_vec linear;
            float angular, radius;
        };
    };
};

static silt_status paint(scene *scene, const action *action)
{
    return paint_stroke(scene->world, &action->stroke);
}

static silt_status dig(scene *scene, const action *action)
{
    return silt_terrain_dig(scene->world, action->at, action->radius);
}

static silt_status set_gravity(scene *scene, const action *action)
{
    return silt_world_set_gravity(scene->world, action->linear);
}

static silt_status apply_force(scene *scene, const action *action)
{
    return silt_body_apply_force(scene->world, action->body, action->linear, action->angular);
}

static silt_status apply_impulse(scene *scene, const action *action)
{
    return silt_body_apply_impulse(scene->world, action->body, action->linear, action->angular);
}

static silt_status launch(scene *scene, const action *action)
{
    return silt_body_set_velocity(scene->world, action->body, action->linear, action->angular);
}

static silt_status move(scene *scene, const action *action)
{
    return silt_body_set_position(scene->world, action->body, action->at);
}

static silt_status remove_body(scene *scene, const action *action)
{
    return silt_body_destroy(scene->world, action->body);
}

#define BODY FIELD("body", read_body, action, body, .required = true)
#define PLACE(key) FIELD(key, read_point, action, at, WITHIN(FARTHEST_PLACE), .required = true)
#define LINEAR(key, most) FIELD(key, read_vec, action, linear, WITHIN(most))
#define ANGULAR(key, most) FIELD(key, read_float, action, angular, WITHIN(most))
#define RADIUS FIELD("radius", read_float, action, radius, RANGE(0, SILT_MAX_WORLD_SIZE), .required = true)

// A kind's value is a mapping of `fields`, or if there are none it is read as `value`.
typedef struct action_kind {
    performer *perform;
    const field *fields;
    field value;
} action_kind;

static bool read_kind(reader *in, const field *field, const node *value, void *slot)
{
    const action_kind *kind = field->detail;
    action *action = slot;
    action->perform = kind->perform;
    if (action->kinds++ > 0)
        return FAIL_AT(in, value - 1, "an action does one thing: give %s an entry of its own", field->key);
    return kind->fields ? read_fields(in, field->key, kind->fields, value, action)
                        : kind->value.read(in, &kind->value, value, (char *)action + kind->value.offset);
}

// clang-format off
#define KIND(name, ...) {.key = (name), .read = read_kind, .detail = &(const action_kind){__VA_ARGS__}}
#define FIELDS(...) .fields = (const field[]){__VA_ARGS__, {0}}
// clang-format on

static const field ACTION_FIELDS[] = {
    FIELD("step", read_uint64, action, step),
    FIELD("every", read_uint32, action, every, RANGE(1, UINT32_MAX)),
    FIELD("until", read_uint64, action, until),
    KIND("paint", paint, .value = FIELD("paint", read_stroke, action, stroke)),
    KIND("dig", dig, FIELDS(PLACE("at"), RADIUS)),
    KIND("gravity", set_gravity, .value = LINEAR("gravity", STRONGEST_GRAVITY)),
    KIND("force", apply_force,
         FIELDS(BODY, LINEAR("linear", STRONGEST_PUSH), ANGULAR("angular", STRONGEST_PUSH))),
    KIND("impulse", apply_impulse,
         FIELDS(BODY, LINEAR("linear", STRONGEST_PUSH), ANGULAR("angular", STRONGEST_PUSH))),
    KIND("launch", launch, FIELDS(BODY, LINEAR("velocity", SILT_MAX_SPEED), ANGULAR("spin", FASTEST_SPIN))),
    KIND("move", move, FIELDS(BODY, PLACE("to"))),
    KIND("remove", remove_body, FIELDS(BODY)),
    {0},
};

static bool read_action(reader *in, const node *item, action *action)
{
    action->line = item->line;
    action->every = 1;
    if (!read_fields(in, "an action", ACTION_FIELDS, item, action))
        return false;
    if (!action->perform)
        return FAIL_AT(in, item, "an action needs something to do, such as paint or dig");
    const node *until = find_value(in, item, "until");
    if (!until)
        action->until = find_value(in, item, "every") ? UINT64_MAX : action->step;
    else if (action->until < action->step)
        return FAIL_AT(in, until, "until must not come before step");
    return true;
}

bool load_actions(reader *in, const node *value)
{
    if (!expect_kind(in, "actions", value, NODE_LIST))
        return false;
    scene *scene = in->scene;
    scene->actions = calloc(node_child_count(value) + 1, sizeof *scene->actions);
    if (!scene->actions)
        return FAIL_AT(in, value, "out of memory");
    EACH_ITEM (item, value)
        if (!read_action(in, item, &scene->actions[scene->action_count++]))
            return false;
    return true;
}

static bool is_due(const action *action, uint64_t step)
{
    return step >= action->step && step <= action->until && (step - action->step) % action->every == 0;
}

bool scene_act(scene *scene, scene_message *error)
{
    const document doc = {.path = scene->files[0], .message = error};
    silt_stats stats;
    if (scene->action_count == 0)
        return true;
    if (silt_world_stats(scene->world, &stats, sizeof stats) != SILT_OK)
        return DOCUMENT_FAIL(&doc, 0, "%s", silt_error_message());
    for (const action *action = scene->actions; action < scene->actions + scene->action_count; action++) {
        const silt_status status = is_due(action, stats.step) ? action->perform(scene, action) : SILT_OK;
        // A body that has left the world is no mistake in the scene.
        if (status != SILT_OK && status != SILT_ERROR_STALE)
            return DOCUMENT_FAIL(&doc, action->line, "%s", silt_error_message());
    }
    return true;
}
