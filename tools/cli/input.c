// Inputs: files, and benchmark scenes by name.
#include "cli/input.h"

#include "cli/progress.h"
#include "common/system.h"

scene *input_open_workload(const workload *workload, uint32_t scale, const silt_host *host)
{
    const char *error;
    silt_world *world = workload_create(workload, scale, host, &error);
    if (!world) {
        print_error("%s: %s", workload->name, error);
        return NULL;
    }
    scene *scene = scene_adopt(world, workload->name);
    return check_memory(scene) ? scene : NULL;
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
