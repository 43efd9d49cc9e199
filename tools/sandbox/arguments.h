// The sandbox's command line.
#pragma once

#include "scene/scene.h"

typedef struct arguments {
    const char *input, *screenshot;
    long frames; // 0 means until the user quits
    scene_options options;
} arguments;

// Returns false if the program should exit with `*exit_status` instead of running: after --help, --version or
// a usage error.
bool arguments_parse(int argc, char **argv, arguments *arguments, int *exit_status);
