#include "scenes.h"

#include <stdio.h>

static _Thread_local scene_message message;

const char *silt_python_message(void)
{
    return message.text;
}

scene *silt_python_scene_open(const char *path, uint32_t threads, const char *air, bool palette)
{
    scene_options options;
    scene_options_init(&options);
    options.host.threads = threads;
    options.palette = palette;
    if (!air || scene_parse_air_color(air, &options.air_color))
        return scene_open(path, &options, &message);
    (void)snprintf(message.text, sizeof message.text, "air must be a colour as RRGGBB, or none");
    return NULL;
}

silt_world *silt_python_scene_world(const scene *scene)
{
    return scene_world(scene);
}

bool silt_python_scene_step(scene *scene)
{
    return scene_step(scene, &message) && scene_act(scene, &message);
}

void silt_python_scene_close(scene *scene)
{
    scene_close(scene);
}
