// Inputs: files, and benchmark scenes by name.
#include "cli/input.h"

#include "cli/progress.h"
#include "common/system.h"

enum {
    MAX_MAP_PATH = 4096 // bytes
};

static const char *program_path = "";

void input_set_program(const char *path)
{
    program_path = path;
}

static bool has_file(char path[MAX_MAP_PATH], int folder_length, const char *maps, const char *name)
{
    return snprintf(path, MAX_MAP_PATH, "%.*s%s/%s", folder_length, program_path, maps, name) <
               MAX_MAP_PATH &&
           system_path_kind(path) == PATH_FILE;
}

// An installation may have been moved as a whole, so this looks beside the program first.
static scene *open_shipped_map(const workload *workload, const silt_host *host)
{
    char path[MAX_MAP_PATH];
    const int folder_length = (int)system_folder_length(program_path);
    if (!(folder_length > 0 && has_file(path, folder_length, MAPS_BESIDE_PROGRAM, workload->map)) &&
        !has_file(path, 0, MAPS_IN_SOURCE, workload->map) &&
        !has_file(path, 0, MAPS_INSTALLED, workload->map)) {
        print_error("%s: cannot find its map, %s", workload->name, path);
        return NULL;
    }
    scene_options options;
    scene_options_init(&options);
    options.host = *host;
    scene_message message;
    scene *scene = scene_open(path, &options, &message);
    if (!scene)
        print_error("%s", message.text);
    return scene;
}

static silt_status act_as_workload(const void *workload, silt_world *world, uint64_t step)
{
    return workload_act(workload, world, step);
}

scene *input_open_workload(const workload *workload, uint32_t scale, const silt_host *host)
{
    if (workload->map)
        return open_shipped_map(workload, host);
    const char *error;
    silt_world *world = workload_create(workload, scale, host, &error);
    if (!world) {
        print_error("%s: %s", workload->name, error);
        return NULL;
    }
    scene *scene = scene_adopt(world, workload->name);
    if (!check_memory(scene))
        return NULL;
    if (workload->act)
        scene_set_script(scene, act_as_workload, workload);
    return scene;
}

scene *input_open(const char *name, const scene_options *options, bool notices)
{
    const workload *workload = workload_find(name);
    const path_kind kind = system_path_kind(name);
    if (workload && (kind == PATH_MISSING || kind == PATH_FOLDER))
        return input_open_workload(workload, 1, &options->host);
    scene_message message;
    scene *scene = scene_open(name, options, &message);
    if (!scene || (notices && message.text[0]))
        print_error("%s", message.text);
    return scene;
}

bool input_step(scene *scene, step_time *time)
{
    scene_message error;
    time->start_ns = monotonic_ns();
    const bool stepped = scene_step(scene, &error);
    time->length_ns = monotonic_ns() - time->start_ns;
    progress_advance();
    if (stepped && scene_act(scene, &error))
        return true;
    print_error("%s", error.text);
    return false;
}
