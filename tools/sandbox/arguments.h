// The sandbox's command line.
#pragma once

#include <stdbool.h>

typedef struct arguments {
    const char *input, *screenshot;
    long frames; // 0 means until the user quits
} arguments;

// Returns false if the program should exit with `*exit_status` instead of running: after --help, --version or
// a usage error.
bool arguments_parse(int argc, char **argv, arguments *arguments, int *exit_status);
