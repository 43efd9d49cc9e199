// The table of tools, and the code that applies the chosen one.
#include "toolbox.h"

#include "body_tools.h"
#include "terrain_tools.h"

static const float LIGHT_PER_BRUSH =
    40; // the light's range in brush radii; the default brush lights half a view

static silt_status place_light(toolbox *toolbox, simulation *simulation, const stroke_sample *sample)
{
    if (!toolbox->light.enabled)
        notify_info(simulation->notification, "Esc puts the light out");
    toolbox->light.enabled = true;
    toolbox->light.position = sample->to;
    toolbox->light.range = sample->radius * LIGHT_PER_BRUSH;
    return SILT_OK;
}

static const char *const JOINT_VARIANTS[] = {[SILT_JOINT_ROD] = "Link rod",
                                             [SILT_JOINT_ROPE] = "Link rope",
                                             [SILT_JOINT_SPRING] = "Link spring",
                                             [SILT_JOINT_MOTOR] = "Link motor",
                                             NULL};

const tool TOOLS[] = {
    [TOOL_DIG] = {SDLK_1, "Dig", "Remove what is destructible", .apply = dig_terrain},
    [TOOL_PAINT] = {SDLK_2, "Paint", "Lay down the chosen material", .apply = paint_terrain},
    {SDLK_3, "Erase", "Remove everything, steel and bodies too", .apply = erase_everything},
    {SDLK_4, "Balls", "Pour small bodies", .apply = pour_balls},
    {SDLK_5, "Boulder", "Drop one body as large as the brush", .apply = drop_boulder},
    {SDLK_6, "Drag", "Pull or throw a body or a fallen piece", .apply = drag_body},
    {SDLK_7, "Blast", "Set off an explosion", .apply = set_off_blast},
    [TOOL_POUR] = {SDLK_8, "Pour", "Pour the chosen material as particles", .apply = pour_particles},
    {SDLK_9, "Link", "Drag between bodies; 9 again for other kinds", link_bodies, JOINT_VARIANTS,
     .shows_aim_line = true},
    {SDLK_0, "Light", "Shine a light, which passes through glass", place_light, .read_only = true},
    {SDLK_e, "Shoot", "Press, and drag to aim", shoot, .shows_aim_line = true},
    {SDLK_m, "Walker", "Place one; A and D walk it", .apply = place_walker},
    {SDLK_u, "Crate", "Drop a wooden crate as large as the brush", .apply = drop_crate},
};
const int TOOL_COUNT = LENGTH_OF(TOOLS);

void toolbox_apply(toolbox *toolbox, simulation *simulation, const stroke_sample *sample)
{
    const tool *tool = &TOOLS[sample->tool];
    if (sample->begins && !tool->read_only)
        notify_if_failed(simulation->notification,
                         history_begin_stroke(&toolbox->history, simulation_world(simulation)));
    notify_if_failed(simulation->notification, tool->apply(toolbox, simulation, sample));
}

void toolbox_reset(toolbox *toolbox)
{
    toolbox->history.count = 0;
    toolbox->pressed = toolbox->light.enabled = false;
    toolbox->held.body = toolbox->walker = 0;
}
