// Writing a file so that a failure or an interruption leaves either the old one or the whole new one. This is
// the only code of the library and its tools that writes files. silt/file.h states what it promises.
//
// Error messages do not name the path. After SILT_ERROR_IO, errno holds the cause.
#pragma once

#include <silt/core.h>

#include <stdio.h>

enum {
    MAX_PATH_SIZE = 4096 // bytes, including the terminator; the limit of Linux
};

typedef struct replacement {
    FILE *file;        // write the new contents here
    bool always_flush; // set this to flush even a new file to disk; one that replaces another always is
    char target[MAX_PATH_SIZE]; // empty if `file` is a pipe, a device or a stream, which is written directly
} replacement;

silt_status sl_replacement_begin(replacement *replacement, const char *path);

// Puts the new file in place if `status` is SILT_OK, and otherwise discards it. Returns the first failure.
silt_status sl_replacement_end(replacement *replacement, silt_status status);
