// Error handling and option parsing that the examples share.
#pragma once

#include <silt/silt.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void exit_with_error(const char *why)
{
    fprintf(stderr, "%s\n", why);
    exit(EXIT_FAILURE);
}

// Ends the program if a call of Silt's failed.
static inline void must(silt_status status)
{
    if (status != SILT_OK)
        exit_with_error(silt_error_message());
}

// For a program that takes no arguments: answers --help and --version, and refuses anything else.
static inline void handle_standard_options(int argc, char **argv, const char *help)
{
    if (argc < 2)
        return;
    const bool version = strcmp(argv[1], "--version") == 0;
    const bool asked = version || strcmp(argv[1], "--help") == 0;
    if (version)
        printf("silt %s\n", silt_version_string());
    else
        fputs(help, asked ? stdout : stderr);
    exit(asked ? EXIT_SUCCESS : 2);
}
