// Opens, steps and closes a scene.
#include "scene/scene.h"

#include "scene/actions.h"
#include "scene/load.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

void scene_options_init(scene_options *options)
{
    *options = (scene_options){.air_color = SILT_AIR_COLOR_GUESS};
    silt_host_init(&options->host, sizeof options->host);
}

scene *scene_adopt(silt_world *world, const char *name)
{
    scene *scene = calloc(1, sizeof *scene);
    char *path = strdup(name);
    char **files = (char **)malloc(sizeof *files);
    if (scene && path && files) {
        files[0] = path;
        *scene = (struct scene){.files = files, .file_count = 1, .file_capacity = 1, .world = world};
        return scene;
    }
    free(scene);
    free(path);
    free((void *)files);
    silt_world_destroy(world);
    return NULL;
}

void scene_set_script(scene *scene, scene_script *script, const void *context)
{
    scene->script = script;
    scene->script_context = context;
}

scene *scene_open(const char *path, const scene_options *options, scene_message *message)
{
    message->text[0] = '\0';
    scene *scene = scene_adopt(NULL, path);
    reader in = {.doc = {.path = path, .message = message}, .scene = scene};
    const bool ok = scene ? load_input(&in, options) && scene_act(scene, message)
                          : DOCUMENT_FAIL(&in.doc, 0, "out of memory");
    document_free(&in.doc);
    if (ok)
        return scene;
    scene_close(scene);
    return NULL;
}

void scene_close(scene *scene)
{
    if (!scene)
        return;
    silt_world_destroy(scene->world);
    free(scene->actions);
    free(scene->next_steps);
    free(scene->bodies);
    free(scene->joints);
    free(scene->probes);
    for (size_t i = 0; i < scene->file_count; i++)
        free(scene->files[i]);
    free((void *)scene->files);
    free(scene);
}

silt_world *scene_world(const scene *scene)
{
    return scene->world;
}

const char *scene_file(const scene *scene, uint32_t index)
{
    return index < scene->file_count ? scene->files[index] : NULL;
}

uint64_t scene_new_index(scene *scene)
{
    const uint64_t index = scene_first_unused_index(scene);
    scene_use_indices_below(scene, index + 1);
    return index;
}

bool scene_step(scene *scene, scene_message *error)
{
    const document doc = {.path = scene->files[0], .message = error};
    return silt_world_step(scene->world) == SILT_OK || DOCUMENT_FAIL(&doc, 0, "%s", silt_error_message());
}

bool scene_act(scene *scene, scene_message *error)
{
    return run_due_actions(scene, error);
}

const probe *scene_probes(const scene *scene, size_t *count)
{
    *count = scene->probe_count;
    return scene->probes;
}

bool scene_parse_air_color(const char *text, uint32_t *color)
{
    if (strcasecmp(text, "none") != 0)
        return parse_color(text, color);
    *color = SILT_AIR_COLOR_NONE;
    return true;
}
