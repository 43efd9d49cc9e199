// Opens and steps what a command line names. Failures are explained on standard error.
#pragma once

#include "bench/workloads.h"
#include "cli/command.h"

#define INPUT_HELP                                                                                           \
    "INPUT is a scene in YAML or JSON, a PNG, BMP or TGA image, a snapshot,\n"                               \
    "or the name of a scene of silt bench. It may be a pipe, such as /dev/stdin.\n\n"

// Takes the path that the program was started by. The maps that ship with it are looked for nearby.
void input_set_program(const char *path);

// A file takes precedence over a benchmark scene of the same name. A command that opens one input many times
// should ask for `notices` only once.
scene *input_open(const char *name, const scene_options *options, bool notices);
scene *input_open_workload(const workload *workload, uint32_t scale, const silt_host *host);

// The time of the step itself, without the actions after it.
typedef struct step_time {
    uint64_t start_ns, length_ns;
} step_time;

// Takes a step, does the actions that are due and advances the progress bar.
bool input_step(scene *scene, step_time *time);
