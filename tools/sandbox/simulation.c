// Opens, steps, saves and reloads the sandbox's world on a worker thread.
#include "simulation.h"

// A backlog longer than this is dropped, so that a slow simulation runs slowly instead of racing to catch up.
static const double MAX_BACKLOG_SECONDS = 0.1;
// A job starts no further step after this long, so that frames keep coming.
static const double MAX_JOB_SECONDS = 0.012;
static const double SPEED_SMOOTHING_SECONDS = 1;
static const char SNAPSHOT_EXTENSION[] = "silt";

static void open_job(void *context)
{
    simulation *simulation = context;
    simulation->job.opened = scene_open(simulation->job.path, &simulation->options, &simulation->job.message);
    if (!simulation->job.opened)
        return;
    // A world that has no room for a preset simply goes without it.
    for (uint32_t i = 0; silt_material_preset_name(i); i++)
        (void)silt_material_add_preset(scene_world(simulation->job.opened), silt_material_preset_name(i),
                                       NULL);
}

static void save_job(void *context)
{
    simulation *simulation = context;
    simulation_job *job = &simulation->job;
    job->failed = silt_snapshot_save_file(simulation_world(simulation), job->path) != SILT_OK;
    if (job->failed)
        SDL_strlcpy(job->message.text, silt_error_message(), sizeof job->message.text);
}

static void step_job(void *context)
{
    simulation *simulation = context;
    simulation_job *job = &simulation->job;
    const double deadline = seconds_now() + MAX_JOB_SECONDS;
    uint32_t taken = 0;
    do {
        job->failed =
            !scene_step(simulation->scene, &job->message) || !scene_act(simulation->scene, &job->message);
    } while (++taken < job->steps && !job->failed && seconds_now() < deadline);
    job->steps = taken;
}

static void watch_scene_files(simulation *simulation, bool reloaded)
{
    file_watcher *file_watcher = &simulation->scene_files;
    const uint64_t before_reading = file_watcher->known;
    file_watcher_clear(file_watcher);
    for (uint32_t i = 0; scene_file(simulation->scene, i); i++)
        file_watcher_add(file_watcher, scene_file(simulation->scene, i));
    // A large map takes seconds to load, and may have been saved again meanwhile.
    if (reloaded)
        file_watcher->known = before_reading;
}

static simulation_event finish_opening(simulation *simulation)
{
    const simulation_job *job = &simulation->job;
    const bool same_file = strcmp(job->path, simulation->path) == 0;
    file_watcher_clear(&simulation->failed_file);
    if (!job->opened) {
        notify_error(simulation->notification, "%s", job->message.text);
        if (!same_file)
            file_watcher_add(&simulation->failed_file, job->path);
        return WORLD_UNCHANGED;
    }

    if (job->message.text[0])
        notify_info(simulation->notification, "%s", job->message.text);
    else if (simulation->scene)
        notify_info(simulation->notification, "%s %s", same_file ? "Reloaded" : "Opened",
                    base_name(job->path));
    if (simulation->scene)
        scene_close(simulation->scene);
    simulation->scene = job->opened;
    SDL_strlcpy(simulation->path, job->path, PATH_SIZE);
    watch_scene_files(simulation, same_file);
    return same_file || strcmp(job->path, simulation->saved) == 0 ? WORLD_RELOADED : WORLD_OPENED;
}

static void finish_saving(simulation *simulation)
{
    if (simulation->job.failed) {
        notify_error(simulation->notification, "%s", simulation->job.message.text);
        return;
    }
    SDL_strlcpy(simulation->saved, simulation->job.path, sizeof simulation->saved);
    notify_info(simulation->notification, "Saved %s", simulation->saved);
}

static simulation_event finish_stepping(simulation *simulation)
{
    const double simulated = simulation->job.steps * (double)simulation->info.config.step_seconds;
    if (!simulation->paused) {
        simulation->accumulator -= simulated;
        simulation->speed += simulated / SPEED_SMOOTHING_SECONDS;
    }
    if (simulation->job.failed) {
        notify_error(simulation->notification, "%s", simulation->job.message.text);
        simulation->paused = true;
    }
    return WORLD_STEPPED;
}

bool simulation_wait(simulation *simulation, uint32_t milliseconds, simulation_event *event)
{
    *event = WORLD_UNCHANGED;
    if (!worker_wait(&simulation->worker, simulation->one_step_per_frame ? SDL_MUTEX_MAXWAIT : milliseconds))
        return false;
    if (simulation->job.saves)
        finish_saving(simulation);
    else if (simulation->job.path[0])
        *event = finish_opening(simulation);
    else if (simulation->job.steps > 0)
        *event = finish_stepping(simulation);
    simulation->job = (simulation_job){0};
    return true;
}

static uint32_t steps_due(simulation *simulation)
{
    const double now = seconds_now(), elapsed = now - simulation->resumed_at;
    simulation->resumed_at = now;
    if (simulation->paused) {
        simulation->accumulator = 0;
        simulation->speed = 1;
        if (simulation->single_steps == 0)
            return 0;
        simulation->single_steps--;
        return 1;
    }
    simulation->speed *= exp(-elapsed / SPEED_SMOOTHING_SECONDS);
    simulation->accumulator =
        SDL_clamp(simulation->accumulator + elapsed, -MAX_BACKLOG_SECONDS, MAX_BACKLOG_SECONDS);
    // Rounding to the nearest step keeps the accumulator near zero, where frame jitter cannot skip one step
    // and double the next.
    const long steps = lround(simulation->accumulator / simulation->info.config.step_seconds);
    return simulation->one_step_per_frame ? 1 : (uint32_t)SDL_max(steps, 0);
}

void simulation_resume(simulation *simulation)
{
    if (simulation->save_requested) {
        simulation->save_requested = false;
        simulation->job.saves = true;
        next_numbered_name(simulation->job.path, SNAPSHOT_EXTENSION);
        worker_start(&simulation->worker, save_job, simulation);
        return;
    }
    if (!simulation->requested[0] && file_watcher_poll(&simulation->scene_files))
        simulation_request_open(simulation, simulation->path);
    if (!simulation->requested[0] && file_watcher_poll(&simulation->failed_file))
        simulation_request_open(simulation, simulation->failed_file.paths[0]);

    if (simulation->requested[0]) {
        SDL_strlcpy(simulation->job.path, simulation->requested, PATH_SIZE);
        simulation->requested[0] = '\0';
        worker_start(&simulation->worker, open_job, simulation);
        return;
    }
    simulation->job.steps = steps_due(simulation);
    if (simulation->job.steps > 0)
        worker_start(&simulation->worker, step_job, simulation);
}

void simulation_refresh_info(simulation *simulation)
{
    const silt_world *world = simulation_world(simulation);
    world_info *info = &simulation->info;
    silt_world_get_config(world, &info->config, sizeof info->config);
    silt_world_get_stats(world, &info->stats, sizeof info->stats);
    info->material_count = silt_material_count(world);
    for (uint32_t id = 0; id < info->material_count; id++)
        silt_material_get(world, id, &info->materials[id], sizeof(silt_material));
    if (silt_profile_get_phases(world, info->phases, sizeof(silt_phase_time), MAX_PHASES,
                                &info->phase_count) != SILT_OK)
        info->phase_count = 0;
}

bool simulation_open(simulation *simulation, const char *path, const scene_options *options,
                     notification *notification)
{
    simulation->notification = notification;
    simulation->speed = 1;
    simulation->options = *options;
    simulation->options.kept_pipe = &simulation->kept_pipe;
    if (!worker_open(&simulation->worker)) {
        notify_error(notification, "silt-sandbox: cannot start a thread: %s", SDL_GetError());
        return false;
    }
    SDL_strlcpy(simulation->job.path, path, PATH_SIZE);
    open_job(simulation);
    finish_opening(simulation);
    simulation->job = (simulation_job){0};
    simulation->resumed_at = seconds_now();
    if (simulation->scene)
        simulation_refresh_info(simulation);
    return simulation->scene != NULL;
}

void simulation_close(simulation *simulation)
{
    worker_close(&simulation->worker);
    if (simulation->job.opened)
        scene_close(simulation->job.opened);
    if (simulation->scene)
        scene_close(simulation->scene);
    pipe_copy_free(&simulation->kept_pipe);
}

void simulation_request_open(simulation *simulation, const char *path)
{
    SDL_strlcpy(simulation->requested, path, PATH_SIZE);
}

void simulation_request_last_snapshot(simulation *simulation)
{
    char earlier[NAME_SIZE];
    last_numbered_name(earlier, SNAPSHOT_EXTENSION);
    if (simulation->saved[0] || system_path_kind(earlier) != PATH_MISSING)
        simulation_request_open(simulation, simulation->saved[0] ? simulation->saved : earlier);
    else
        notify_info(simulation->notification, "Nothing has been saved in this folder");
}

silt_world *simulation_world(const simulation *simulation)
{
    return scene_world(simulation->scene);
}
