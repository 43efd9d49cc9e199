// Pours, lifts and pushes particles.
#include "scene/particles.h"

#define VELOCITY_FIELD LINEAR_FIELD("velocity", MAX_PARTICLE_SPEED)

static void set_pour_defaults(action *action)
{
    action->args.material = SILT_WATER;
}

static silt_status pour(scene *scene, const action *action)
{
    const action_args *args = &action->args;
    return silt_particles_fill(scene->world, args->rect, args->material, args->linear, NULL);
}

const action_kind POUR_ACTION = {pour, FIELDS(MATERIAL_FIELD, RECT_FIELD, VELOCITY_FIELD),
                                 .set_defaults = set_pour_defaults};

bool load_particles(reader *in, const node *value)
{
    EACH_ITEM (item, value) {
        action entry = {0};
        set_pour_defaults(&entry);
        if (!read_fields(in, "an entry of particles", POUR_ACTION.fields, item, &entry) ||
            !expect_ok(in, item, pour(in->scene, &entry)))
            return false;
    }
    return true;
}

static silt_status lift(scene *scene, const action *action)
{
    return silt_terrain_lift(scene->world, action->args.rect, NULL, 0, action->args.linear, NULL);
}

const action_kind LIFT_ACTION = {lift, FIELDS(RECT_FIELD, VELOCITY_FIELD)};

static silt_status push(scene *scene, const action *action)
{
    return silt_particles_push(scene->world, action->args.at, action->args.radius, action->args.linear);
}

const action_kind PUSH_ACTION = {push, FIELDS(POSITION_FIELD("at"), RADIUS_FIELD("radius"), VELOCITY_FIELD)};
