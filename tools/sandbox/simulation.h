// The running simulation: it opens the world, steps it in real time and reloads it when its files change.
//
// Steps, loads and saves run on a worker thread. The world is idle, and the main thread may use it, only
// between a simulation_wait that returns true and the next simulation_resume. At other times the window is
// drawn from `info`.
#pragma once

#include "file_watcher.h"
#include "notification.h"
#include "worker.h"

enum {
    MAX_PHASES = 64
};

// A copy of what the interface shows about the world, which stays readable during a step.
typedef struct world_info {
    silt_world_config config;
    silt_stats stats;
    silt_material materials[SILT_MAX_MATERIALS];
    uint32_t material_count;
    silt_phase_time phases[MAX_PHASES];
    uint32_t phase_count;
} world_info;

// What the worker's last job changed.
typedef enum simulation_event {
    WORLD_UNCHANGED,
    WORLD_STEPPED,
    WORLD_RELOADED, // a new world from the same file, or the snapshot just saved
    WORLD_OPENED    // a new world from another file
} simulation_event;

typedef struct simulation_job {
    char path[PATH_SIZE]; // the file to open or save; empty if the job is to step
    bool saves;
    scene *opened;
    uint32_t steps;
    bool failed;
    scene_message message;
} simulation_job;

typedef struct simulation {
    scene *scene;
    char path[PATH_SIZE];
    char requested[PATH_SIZE]; // a file to open as soon as the worker is idle
    bool save_requested;
    char saved[NAME_SIZE]; // the name of the last snapshot that was saved
    scene_options options;
    pipe_copy kept_pipe;
    world_info info;

    bool paused;
    bool one_step_per_frame; // take exactly one step a frame, regardless of the clock
    uint32_t single_steps;
    double resumed_at;
    double accumulator; // real time that has not been simulated yet
    double speed;       // simulated time over real time, smoothed

    file_watcher scene_files;
    file_watcher failed_file; // a file that failed to open, which is tried again when it changes
    worker worker;
    simulation_job job;
    notification *notification;
} simulation;

// Opens the first world and waits for it. Call simulation_close afterwards even if this fails.
bool simulation_open(simulation *simulation, const char *path, const scene_options *options,
                     notification *notification);
void simulation_close(simulation *simulation);

// Requests another world. The current one stays if the new one fails to open.
void simulation_request_open(simulation *simulation, const char *path);

// Requests the last snapshot saved by this run or, if there is none, the latest in the working directory.
void simulation_request_last_snapshot(simulation *simulation);

// Waits at most that long for the worker. Returns whether the world is idle, and if so sets `event`.
bool simulation_wait(simulation *simulation, uint32_t milliseconds, simulation_event *event);

// The world must be idle for these.
silt_world *simulation_world(const simulation *simulation);
void simulation_refresh_info(simulation *simulation);
void simulation_resume(simulation *simulation);
