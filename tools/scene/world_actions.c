// Paints, digs, removes islands and sets gravity when a scene's actions say so.
#include "scene/world_actions.h"

static silt_status paint(scene *scene, const action *action)
{
    return paint_stroke(scene->world, &action->stroke);
}

const action_kind PAINT_ACTION = {paint, .value = FIELD("paint", read_stroke, action, stroke)};

static silt_status dig(scene *scene, const action *action)
{
    return silt_terrain_dig(scene->world, action->args.at, action->args.radius);
}

const action_kind DIG_ACTION = {dig, FIELDS(POSITION_FIELD("at"), RADIUS_FIELD("radius"))};

static silt_status remove_islands(scene *scene, const action *action)
{
    return silt_terrain_remove_islands(scene->world, action->args.rect, action->args.size, NULL);
}

const action_kind REMOVE_ISLANDS_ACTION = {remove_islands,
                                           FIELDS(RECT_FIELD, FIELD("size", read_uint32, action, args.size,
                                                                    RANGE(1, UINT32_MAX), .required = true))};

static silt_status set_gravity(scene *scene, const action *action)
{
    return silt_world_set_gravity(scene->world, action->args.linear);
}

const action_kind GRAVITY_ACTION = {set_gravity, .value = LINEAR_FIELD("gravity", MAX_GRAVITY)};
