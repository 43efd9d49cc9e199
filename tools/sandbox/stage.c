// Opening, stepping and reloading the sandbox's world on a worker.
#include "stage.h"

// Time that the simulation is further behind than this is dropped: it slows rather than races to catch up.
static const double MAX_OWED_SECONDS = 0.1;
static const double STEPPING_SECONDS = 0.012; // a job takes no further step after this, so it can be drawn
static const double SPEED_SMOOTHING_SECONDS = 1;
static const char SNAPSHOT_EXTENSION[] = "silt";

static void open_job(void *context)
{
    stage *stage = context;
    stage->job.opened = scene_open(stage->job.path, &stage->options, &stage->job.message);
}

static void save_job(void *context)
{
    stage *stage = context;
    stage_job *job = &stage->job;
    job->failed = silt_snapshot_save_file(stage_world(stage), job->path) != SILT_OK;
    if (job->failed)
        SDL_strlcpy(job->message.text, silt_error_message(), sizeof job->message.text);
}

static void step_job(void *context)
{
    stage *stage = context;
    stage_job *job = &stage->job;
    const double deadline = seconds_now() + STEPPING_SECONDS;
    uint32_t taken = 0;
    do {
        job->failed = !scene_step(stage->scene, &job->message) || !scene_act(stage->scene, &job->message);
    } while (++taken < job->steps && !job->failed && seconds_now() < deadline);
    job->steps = taken;
}

static void watch_own_files(stage *stage, bool reloaded)
{
    watch *watch = &stage->own_files;
    const uint64_t before_reading = watch->known;
    watch_clear(watch);
    for (uint32_t i = 0; scene_file(stage->scene, i); i++)
        watch_add(watch, scene_file(stage->scene, i));
    // A large map takes seconds to load, and may have been saved again meanwhile.
    if (reloaded)
        watch->known = before_reading;
}

static stage_event finish_opening(stage *stage)
{
    const stage_job *job = &stage->job;
    const bool same_file = strcmp(job->path, stage->path) == 0;
    watch_clear(&stage->refused_file);
    if (!job->opened) {
        notice_error(stage->notice, "%s", job->message.text);
        if (!same_file)
            watch_add(&stage->refused_file, job->path);
        return STAGE_UNCHANGED;
    }

    if (job->message.text[0])
        notice_news(stage->notice, "%s", job->message.text);
    else if (stage->scene)
        notice_news(stage->notice, "%s %s", same_file ? "Reloaded" : "Opened", base_name(job->path));
    if (stage->scene)
        scene_close(stage->scene);
    stage->scene = job->opened;
    SDL_strlcpy(stage->path, job->path, PATH_SIZE);
    watch_own_files(stage, same_file);
    return same_file || strcmp(job->path, stage->saved) == 0 ? STAGE_RELOADED : STAGE_OPENED;
}

static void finish_saving(stage *stage)
{
    if (stage->job.failed) {
        notice_error(stage->notice, "%s", stage->job.message.text);
        return;
    }
    SDL_strlcpy(stage->saved, stage->job.path, sizeof stage->saved);
    notice_news(stage->notice, "Saved %s", stage->saved);
}

static stage_event finish_stepping(stage *stage)
{
    const double simulated = stage->job.steps * (double)stage->survey.config.step_seconds;
    if (!stage->paused) {
        stage->owed_seconds -= simulated;
        stage->speed += simulated / SPEED_SMOOTHING_SECONDS;
    }
    if (stage->job.failed) {
        notice_error(stage->notice, "%s", stage->job.message.text);
        stage->paused = true;
    }
    return STAGE_STEPPED;
}

bool stage_wait(stage *stage, uint32_t milliseconds, stage_event *event)
{
    *event = STAGE_UNCHANGED;
    if (!worker_wait(&stage->worker, stage->lockstep ? SDL_MUTEX_MAXWAIT : milliseconds))
        return false;
    if (stage->job.saves)
        finish_saving(stage);
    else if (stage->job.path[0])
        *event = finish_opening(stage);
    else if (stage->job.steps > 0)
        *event = finish_stepping(stage);
    stage->job = (stage_job){0};
    return true;
}

static uint32_t steps_due(stage *stage)
{
    const double now = seconds_now(), elapsed = now - stage->resumed_at;
    stage->resumed_at = now;
    if (stage->paused) {
        stage->owed_seconds = 0;
        stage->speed = 1;
        if (stage->single_steps == 0)
            return 0;
        stage->single_steps--;
        return 1;
    }
    stage->speed *= exp(-elapsed / SPEED_SMOOTHING_SECONDS);
    stage->owed_seconds = SDL_clamp(stage->owed_seconds + elapsed, -MAX_OWED_SECONDS, MAX_OWED_SECONDS);
    // Rounding keeps the debt near zero, where a frame's jitter cannot skip a step and double the next.
    const long steps = lround(stage->owed_seconds / stage->survey.config.step_seconds);
    return stage->lockstep ? 1 : (uint32_t)SDL_max(steps, 0);
}

void stage_resume(stage *stage)
{
    if (stage->save_requested) {
        stage->save_requested = false;
        stage->job.saves = true;
        numbered_name(stage->job.path, SNAPSHOT_EXTENSION, 0);
        worker_start(&stage->worker, save_job, stage);
        return;
    }
    if (!stage->requested[0] && watch_poll(&stage->own_files))
        stage_request(stage, stage->path);
    if (!stage->requested[0] && watch_poll(&stage->refused_file))
        stage_request(stage, stage->refused_file.paths[0]);

    if (stage->requested[0]) {
        SDL_strlcpy(stage->job.path, stage->requested, PATH_SIZE);
        stage->requested[0] = '\0';
        worker_start(&stage->worker, open_job, stage);
        return;
    }
    stage->job.steps = steps_due(stage);
    if (stage->job.steps > 0)
        worker_start(&stage->worker, step_job, stage);
}

void stage_survey(stage *stage)
{
    const silt_world *world = stage_world(stage);
    survey *survey = &stage->survey;
    silt_world_get_config(world, &survey->config, sizeof survey->config);
    silt_world_get_stats(world, &survey->stats, sizeof survey->stats);
    survey->material_count = silt_material_count(world);
    for (uint32_t id = 0; id < survey->material_count; id++)
        silt_material_get(world, id, &survey->materials[id], sizeof(silt_material));
    if (silt_profile_get_phases(world, survey->phases, sizeof(silt_phase_time), MAX_PHASES,
                                &survey->phase_count) != SILT_OK)
        survey->phase_count = 0;
}

bool stage_open(stage *stage, const char *path, notice *notice)
{
    stage->notice = notice;
    stage->speed = 1;
    scene_options_init(&stage->options);
    if (!worker_open(&stage->worker)) {
        notice_error(notice, "silt-sandbox: cannot start a thread: %s", SDL_GetError());
        return false;
    }
    SDL_strlcpy(stage->job.path, path, PATH_SIZE);
    open_job(stage);
    finish_opening(stage);
    stage->job = (stage_job){0};
    stage->resumed_at = seconds_now();
    if (stage->scene)
        stage_survey(stage);
    return stage->scene != NULL;
}

void stage_close(stage *stage)
{
    worker_close(&stage->worker);
    if (stage->job.opened)
        scene_close(stage->job.opened);
    if (stage->scene)
        scene_close(stage->scene);
}

void stage_request(stage *stage, const char *path)
{
    SDL_strlcpy(stage->requested, path, PATH_SIZE);
}

void stage_request_saved(stage *stage)
{
    char earlier[NAME_SIZE];
    numbered_name(earlier, SNAPSHOT_EXTENSION, 1);
    if (stage->saved[0] || access(earlier, F_OK) == 0)
        stage_request(stage, stage->saved[0] ? stage->saved : earlier);
    else
        notice_news(stage->notice, "Nothing has been saved in this folder");
}

silt_world *stage_world(const stage *stage)
{
    return scene_world(stage->scene);
}
