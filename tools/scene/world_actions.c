// Paints, digs, detaches, removes islands and sets rules when a scene's actions say so.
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

static silt_status set_wind(scene *scene, const action *action)
{
    return silt_world_set_wind(scene->world, action->args.linear);
}

const action_kind WIND_ACTION = {set_wind, .value = LINEAR_FIELD("wind", MAX_WIND)};

static silt_status set_collapse(scene *scene, const action *action)
{
    return silt_world_set_collapse(scene->world, action->args.enabled);
}

const action_kind COLLAPSE_ACTION = {set_collapse,
                                     .value = FIELD("collapse", read_switch, action, args.enabled)};

static silt_status detach(scene *scene, const action *action)
{
    return silt_terrain_detach(scene->world, action->args.rect, action->args.enabled, NULL);
}

const action_kind DETACH_ACTION = {detach,
                                   FIELDS(RECT_FIELD, FIELD("rejoin", read_switch, action, args.enabled))};
