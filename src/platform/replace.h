// Replacing a file so that a failure or a crash leaves either the old one or the whole new one.
#pragma once

#include <silt/core.h>

#include <limits.h>
#include <stdio.h>

typedef struct replacement {
    FILE *file; // write the new contents here
    char target[PATH_MAX];
    char draft[PATH_MAX]; // empty if the target is a pipe or a device, which is written directly
} replacement;

// Messages do not name the path.
silt_status sl_replacement_begin(replacement *replacement, const char *path);

// Puts the new file in place if `status` is SILT_OK, and else removes it. Gives the first failure.
silt_status sl_replacement_end(replacement *replacement, silt_status status);
