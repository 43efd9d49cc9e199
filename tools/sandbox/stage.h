// The world on show: opening it, stepping it in time with the clock, and reloading it.
//
// Steps, loads and saves run on a worker. The world is the main thread's only between a stage_wait that gives
// true and the next stage_resume. At other times the window is drawn from the survey, which is a copy.
#pragma once

#include "notice.h"
#include "watch.h"
#include "worker.h"

enum {
    MAX_PHASES = 64
};

typedef struct survey {
    silt_world_config config;
    silt_stats stats;
    silt_material materials[SILT_MAX_MATERIALS];
    uint32_t material_count;
    silt_phase_time phases[MAX_PHASES];
    uint32_t phase_count;
} survey;

// What the worker's last job changed.
typedef enum stage_event {
    STAGE_UNCHANGED,
    STAGE_STEPPED,
    STAGE_RELOADED, // a new world from the same file, or the snapshot just saved
    STAGE_OPENED    // a new world from another file
} stage_event;

typedef struct stage_job {
    char path[PATH_SIZE]; // to open or save; empty when the job is to step
    bool saves;
    scene *opened;
    uint32_t steps;
    bool failed;
    scene_message message;
} stage_job;

typedef struct stage {
    scene *scene;
    char path[PATH_SIZE];
    char requested[PATH_SIZE]; // to open as soon as the worker is free
    bool save_requested;
    char saved[NAME_SIZE]; // the last snapshot
    scene_options options;
    survey survey;

    bool paused;
    bool lockstep; // one step a frame, whatever the clock says
    uint32_t single_steps;
    double resumed_at, owed_seconds;
    double speed; // simulated time over real time, smoothed

    watch own_files, refused_file;
    worker worker;
    stage_job job;
    notice *notice;
} stage;

// Opens the first world, and waits for it. Either way the stage needs stage_close.
bool stage_open(stage *stage, const char *path, notice *notice);
void stage_close(stage *stage);

// Asks for another world. The present one stays if that fails.
void stage_request(stage *stage, const char *path);

// Asks for the last snapshot: of this sitting, or else of an earlier one.
void stage_request_saved(stage *stage);

// Gives whether the world is free, after waiting at most that long, and if so what became of it.
bool stage_wait(stage *stage, uint32_t milliseconds, stage_event *event);

// These need the world to be free.
silt_world *stage_world(const stage *stage);
void stage_survey(stage *stage);
void stage_resume(stage *stage);
