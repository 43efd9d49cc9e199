// Pushes, moves and removes bodies, and controls walkers, when a scene's actions say so.
#include "scene/body_actions.h"

#include "scene/bodies.h"

#define MAX_PUSH 1e18      // for forces and impulses; its square still fits in a float
#define MAX_WALK_SPEED 1e4 // px/s; the library's limit

static silt_status apply_force(scene *scene, const action *action)
{
    return silt_body_apply_force(scene->world, action->args.body, action->args.linear, action->args.angular);
}

static silt_status apply_impulse(scene *scene, const action *action)
{
    return silt_body_apply_impulse(scene->world, action->args.body, action->args.linear,
                                   action->args.angular);
}

static silt_status launch(scene *scene, const action *action)
{
    return silt_body_set_velocity(scene->world, action->args.body, action->args.linear, action->args.angular);
}

static silt_status move(scene *scene, const action *action)
{
    return silt_body_set_position(scene->world, action->args.body, action->args.at);
}

static silt_status move_to(scene *scene, const action *action)
{
    return silt_body_move_to(scene->world, action->args.body, action->args.at, action->args.angular);
}

static silt_status remove_body(scene *scene, const action *action)
{
    return silt_body_destroy(scene->world, action->args.body);
}

static silt_status embed(scene *scene, const action *action)
{
    return silt_terrain_embed(scene->world, action->args.body);
}

static silt_status walk(scene *scene, const action *action)
{
    return silt_walker_walk(scene->world, action->args.body, action->args.speed);
}

static silt_status jump(scene *scene, const action *action)
{
    return silt_walker_jump(scene->world, action->args.body, action->args.speed);
}

static bool read_walker(reader *in, const field *field, const node *value, void *member)
{
    silt_walker_state state;
    return read_body(in, field, value, member) &&
           (silt_walker_get(in->world, *(silt_body *)member, &state, sizeof state) == SILT_OK ||
            FAIL_AT(in, value, "body %s is not a walker: give it type: walker", node_text(&in->doc, value)));
}

#define ANGULAR_FIELD(key, max) FIELD(key, read_float, action, args.angular, WITHIN(max))
#define PUSH_FIELDS FIELDS(BODY_FIELD, LINEAR_FIELD("linear", MAX_PUSH), ANGULAR_FIELD("angular", MAX_PUSH))
#define WALKER_FIELDS(min)                                                                                   \
    FIELDS(FIELD("body", read_walker, action, args.body, .required = true),                                  \
           FIELD("speed", read_float, action, args.speed, RANGE(min, MAX_WALK_SPEED), .required = true))

const action_kind FORCE_ACTION = {apply_force, PUSH_FIELDS};
const action_kind IMPULSE_ACTION = {apply_impulse, PUSH_FIELDS};
const action_kind LAUNCH_ACTION = {
    launch, FIELDS(BODY_FIELD, LINEAR_FIELD("velocity", SILT_MAX_SPEED), ANGULAR_FIELD("spin", MAX_SPIN))};
const action_kind MOVE_ACTION = {move, FIELDS(BODY_FIELD, POSITION_FIELD("to"))};
const action_kind MOVE_TO_ACTION = {move_to,
                                    FIELDS(BODY_FIELD, POSITION_FIELD("to"), ANGULAR_FIELD("angle", 1e6))};
const action_kind REMOVE_ACTION = {remove_body, FIELDS(BODY_FIELD)};
const action_kind EMBED_ACTION = {embed, FIELDS(BODY_FIELD)};
const action_kind WALK_ACTION = {walk, WALKER_FIELDS(-MAX_WALK_SPEED)};
const action_kind JUMP_ACTION = {jump, WALKER_FIELDS(0)};
