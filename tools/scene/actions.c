// The table of actions. Every action is checked when the scene is read, and runs when its step comes.
#include "scene/actions.h"

#include "scene/active_regions.h"
#include "scene/blasts.h"
#include "scene/bodies.h"
#include "scene/body_actions.h"
#include "scene/joints.h"
#include "scene/particles.h"
#include "scene/probes.h"
#include "scene/world_actions.h"

#include <string.h>

static void start_action(action *action, const action_kind *kind)
{
    action->run = kind->run;
    if (kind->set_defaults)
        kind->set_defaults(action);
}

static bool read_kind(reader *in, const field *field, const node *value, void *member)
{
    const action_kind *kind = field->detail;
    action *action = member;
    if (action->run)
        return FAIL_AT(in, value - 1, "an action does one thing: give %s an entry of its own", field->key);
    start_action(action, kind);
    return kind->fields ? read_fields(in, field->key, kind->fields, value, action)
                        : kind->value.read(in, &kind->value, value, (char *)action + kind->value.offset);
}

// clang-format off
#define KIND(name, kind) {.key = (name), .read = read_kind, .detail = (kind)}
// clang-format on

static const field ACTION_FIELDS[] = {
    TIMING_FIELDS,
    FIELD("every", read_uint32, action, every, RANGE(1, UINT32_MAX)),
    KIND("paint", &PAINT_ACTION),
    KIND("dig", &DIG_ACTION),
    KIND("gravity", &GRAVITY_ACTION),
    KIND("wind", &WIND_ACTION),
    KIND("collapse", &COLLAPSE_ACTION),
    KIND("active_regions", &ACTIVE_REGIONS_ACTION),
    KIND("detach", &DETACH_ACTION),
    KIND("embed", &EMBED_ACTION),
    KIND("force", &FORCE_ACTION),
    KIND("impulse", &IMPULSE_ACTION),
    KIND("launch", &LAUNCH_ACTION),
    KIND("move", &MOVE_ACTION),
    KIND("move_to", &MOVE_TO_ACTION),
    KIND("remove", &REMOVE_ACTION),
    KIND("spawn", &SPAWN_ACTION),
    KIND("walk", &WALK_ACTION),
    KIND("jump", &JUMP_ACTION),
    KIND("reel", &REEL_ACTION),
    KIND("motor", &MOTOR_ACTION),
    KIND("cut", &CUT_ACTION),
    KIND("ray", &RAY_ACTION),
    KIND("nearest", &NEAREST_ACTION),
    KIND("touching", &TOUCHING_ACTION),
    KIND("remove_islands", &REMOVE_ISLANDS_ACTION),
    KIND("explode", &EXPLODE_ACTION),
    KIND("craters", &CRATERS_ACTION),
    KIND("pour", &POUR_ACTION),
    KIND("lift", &LIFT_ACTION),
    KIND("push", &PUSH_ACTION),
    {0},
};

// If the action `repeats` and has no `until`, it repeats for ever.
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
        if (!action.run)
            return FAIL_AT(in, item, "an action needs something to do, such as paint or dig");
        if (!add_action(in, item, action, find_value(in, item, "every") != NULL))
            return false;
    }
    return true;
}

bool load_continuous_actions(reader *in, const char *what, const action_kind *kind, const node *list)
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

// Returns a step, from `step` on, before which an action is not due.
static uint64_t earliest_due(const action *action, uint64_t step)
{
    if (step > action->until)
        return UINT64_MAX;
    return step < action->step ? action->step : step;
}

// It is not an error in the scene if an action's body has left the world, or its joint has broken.
static bool check_action(const document *doc, uint32_t line, silt_status status)
{
    return status == SILT_OK || status == SILT_ERROR_STALE ||
           DOCUMENT_FAIL(doc, line, "%s",
                         status == SILT_ERROR_MEMORY ? "out of memory" : silt_error_message());
}

bool run_due_actions(scene *scene, scene_message *error)
{
    const document doc = {.path = scene->files[0], .message = error};
    silt_stats stats;
    if (scene->action_count == 0 && !scene->script)
        return true;
    if (!check_action(&doc, 0, silt_world_get_stats(scene->world, &stats, sizeof stats)))
        return false;
    const bool rewound = stats.step < scene->step;
    scene->step = stats.step;
    if (scene->script)
        return check_action(&doc, 0, scene->script(scene->script_context, scene->world, scene->step));

    if (!scene->next_steps && !(scene->next_steps = calloc(scene->action_count, sizeof *scene->next_steps)))
        return check_action(&doc, 0, SILT_ERROR_MEMORY);
    if (rewound)
        memset(scene->next_steps, 0, scene->action_count * sizeof *scene->next_steps);
    for (size_t i = 0; i < scene->action_count; i++) {
        if (scene->next_steps[i] > stats.step)
            continue;
        const action *action = &scene->actions[i];
        scene->next_steps[i] = earliest_due(action, stats.step);
        if (is_due(action, stats.step) && !check_action(&doc, action->line, action->run(scene, action)))
            return false;
    }
    return true;
}
