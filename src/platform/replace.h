// Replacing a file so that a failure or a crash leaves either the old one or the whole new one.
#pragma once

#include <silt/core.h>

#include <stdio.h>

enum {
    MAX_PATH_SIZE = 4096 // bytes, including the terminator; the limit of Linux
};

typedef struct replacement {
    FILE *file; // write the new contents here
    char target[MAX_PATH_SIZE];
    char temporary[MAX_PATH_SIZE]; // empty if the target is a pipe or a device, which is written directly
} replacement;

// Opens a temporary file for the new contents. Error messages do not name the path.
silt_status sl_replacement_begin(replacement *replacement, const char *path);

// Puts the new file in place if `status` is SILT_OK, and otherwise removes it. Returns the first failure.
silt_status sl_replacement_end(replacement *replacement, silt_status status);
