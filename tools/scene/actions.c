// A scene's `actions`. All are checked when the scene is read, and done when their step comes.
#include "scene/actions.h"

#define STRONGEST_PUSH 1e18
#define FASTEST_WALK 1e4

static silt_status paint(scene *scene, const action *action)
{
    return paint_stroke(scene->world, &action->stroke);
}

static silt_status dig(scene *scene, const action *action)
{
    return silt_terrain_dig(scene->world, action->with.at, action->with.radius);
}

static silt_status set_gravity(scene *scene, const action *action)
{
    return silt_world_set_gravity(scene->world, action->with.linear);
}

static silt_status apply_force(scene *scene, const action *action)
{
    return silt_body_apply_force(scene->world, action->with.body, action->with.linear, action->with.angular);
}

static silt_status apply_impulse(scene *scene, const action *action)
{
    return silt_body_apply_impulse(scene->world, action->with.body, action->with.linear,
                                   action->with.angular);
}

static silt_status launch(scene *scene, const action *action)
{
    return silt_body_set_velocity(scene->world, action->with.body, action->with.linear, action->with.angular);
}

static silt_status move(scene *scene, const action *action)
{
    return silt_body_set_position(scene->world, action->with.body, action->with.at);
}

static silt_status remove_body(scene *scene, const action *action)
{
    return silt_body_destroy(scene->world, action->with.body);
}

static silt_status walk(scene *scene, const action *action)
{
    return silt_walker_walk(scene->world, action->with.body, action->with.speed);
}

static silt_status jump(scene *scene, const action *action)
{
    return silt_walker_jump(scene->world, action->with.body, action->with.speed);
}

static silt_status remove_islands(scene *scene, const action *action)
{
    return silt_terrain_remove_islands(scene->world, action->with.rect, action->with.size, NULL);
}

static bool read_walker(reader *in, const field *field, const node *value, void *slot)
{
    silt_walker_state state;
    return read_body(in, field, value, slot) &&
           (silt_walker_get(in->world, *(silt_body *)slot, &state, sizeof state) == SILT_OK ||
            FAIL_AT(in, value, "body %s is not a walker: give it type: walker", node_text(&in->doc, value)));
}

static void start_action(action *action, const action_kind *kind)
{
    action->perform = kind->perform;
    if (kind->set_defaults)
        kind->set_defaults(action);
}

static bool read_kind(reader *in, const field *field, const node *value, void *slot)
{
    const action_kind *kind = field->detail;
    action *action = slot;
    if (action->perform)
        return FAIL_AT(in, value - 1, "an action does one thing: give %s an entry of its own", field->key);
    start_action(action, kind);
    return kind->fields ? read_fields(in, field->key, kind->fields, value, action)
                        : kind->value.read(in, &kind->value, value, (char *)action + kind->value.offset);
}

// clang-format off
#define KIND(name, kind) {.key = (name), .read = read_kind, .detail = (kind)}
#define OWN_KIND(name, ...) KIND(name, (&(const action_kind){__VA_ARGS__}))
// clang-format on
#define ANGULAR_FIELD(key, most) FIELD(key, read_float, action, with.angular, WITHIN(most))
#define PUSH_FIELDS                                                                                          \
    FIELDS(BODY_FIELD, LINEAR_FIELD("linear", STRONGEST_PUSH), ANGULAR_FIELD("angular", STRONGEST_PUSH))
#define WALKER_FIELDS(least)                                                                                 \
    FIELDS(FIELD("body", read_walker, action, with.body, .required = true),                                  \
           FIELD("speed", read_float, action, with.speed, RANGE(least, FASTEST_WALK), .required = true))

static const field ACTION_FIELDS[] = {
    TIMING_FIELDS,
    FIELD("every", read_uint32, action, every, RANGE(1, UINT32_MAX)),
    OWN_KIND("paint", paint, .value = FIELD("paint", read_stroke, action, stroke)),
    OWN_KIND("dig", dig, FIELDS(PLACE_FIELD("at"), RADIUS_FIELD("radius"))),
    OWN_KIND("gravity", set_gravity, .value = LINEAR_FIELD("gravity", STRONGEST_GRAVITY)),
    OWN_KIND("force", apply_force, PUSH_FIELDS),
    OWN_KIND("impulse", apply_impulse, PUSH_FIELDS),
    OWN_KIND(
        "launch", launch,
        FIELDS(BODY_FIELD, LINEAR_FIELD("velocity", SILT_MAX_SPEED), ANGULAR_FIELD("spin", FASTEST_SPIN))),
    OWN_KIND("move", move, FIELDS(BODY_FIELD, PLACE_FIELD("to"))),
    OWN_KIND("remove", remove_body, FIELDS(BODY_FIELD)),
    KIND("spawn", &SPAWN_ACTION),
    OWN_KIND("walk", walk, WALKER_FIELDS(-FASTEST_WALK)),
    OWN_KIND("jump", jump, WALKER_FIELDS(0)),
    KIND("reel", &REEL_ACTION),
    KIND("motor", &MOTOR_ACTION),
    KIND("cut", &CUT_ACTION),
    KIND("ray", &RAY_ACTION),
    KIND("nearest", &NEAREST_ACTION),
    OWN_KIND("remove_islands", remove_islands,
             FIELDS(RECT_FIELD,
                    FIELD("size", read_uint32, action, with.size, RANGE(1, UINT32_MAX), .required = true))),
    KIND("explode", &EXPLODE_ACTION),
    KIND("craters", &CRATERS_ACTION),
    KIND("pour", &POUR_ACTION),
    KIND("lift", &LIFT_ACTION),
    KIND("push", &PUSH_ACTION),
    {0},
};

// Without `until`, an action that `repeats` does so for good.
static bool add_action(reader *in, const node *item, action action, bool repeats)
{
    action.line = item->line;
    const node *until = find_value(in, item, "until");
    if (!until)
        action.until = repeats ? UINT64_MAX : action.step;
    else if (action.until < action.step)
        return FAIL_AT(in, until, "until must not come before step");
    scene *scene = in->scene;
    if (!reserve_items(&in->doc, &scene->actions, &scene->action_capacity, scene->action_count + 1,
                       sizeof action))
        return false;
    scene->actions[scene->action_count++] = action;
    return true;
}

bool load_actions(reader *in, const node *value)
{
    EACH_ITEM (item, value) {
        action action = {.every = 1};
        if (!read_fields(in, "an action", ACTION_FIELDS, item, &action))
            return false;
        if (!action.perform)
            return FAIL_AT(in, item, "an action needs something to do, such as paint or dig");
        if (!add_action(in, item, action, find_value(in, item, "every") != NULL))
            return false;
    }
    return true;
}

bool load_standing_actions(reader *in, const char *what, const action_kind *kind, const node *list)
{
    EACH_ITEM (item, list) {
        action action = {.every = 1};
        start_action(&action, kind);
        if (!read_fields(in, what, kind->fields, item, &action) || !add_action(in, item, action, true))
            return false;
    }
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
    if (silt_world_get_stats(scene->world, &stats, sizeof stats) != SILT_OK)
        return DOCUMENT_FAIL(&doc, 0, "%s", silt_error_message());
    scene->step = stats.step;
    for (const action *action = scene->actions; action < scene->actions + scene->action_count; action++) {
        const silt_status status = is_due(action, scene->step) ? action->perform(scene, action) : SILT_OK;
        // A body that has left the world, or a joint that has broken, is no mistake in the scene.
        if (status != SILT_OK && status != SILT_ERROR_STALE)
            return DOCUMENT_FAIL(&doc, action->line, "%s",
                                 status == SILT_ERROR_MEMORY ? "out of memory" : silt_error_message());
    }
    return true;
}
