// Writing a file wholly or not at all. It is drafted beside its place and renamed once every byte is out, so
// a full disk costs no old file. Devices and pipes are written directly.
#pragma once

#include "common/basics.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct output {
    FILE *stream;
    int error;     // the errno of the first failure; later writes are skipped
    bool replaces; // an old file is at stake
    char path[PATH_MAX];
    char draft[PATH_MAX]; // empty when writing directly
} output;

// These give false with errno set.
bool output_open(output *out, const char *path);
// Ends the file, whether it succeeds or not, and reports any write that failed.
bool output_commit(output *out);
// Finds out whether opening would work, and changes nothing.
bool output_is_possible(const char *path);
// Makes a folder, and those above it that are missing.
bool output_make_folder(const char *path);
// Formats a path, unless it is too long.
bool output_path(char path[PATH_MAX], const char *format, ...) PRINTF_LIKE(2);

// Ends the file and leaves no trace of it.
void output_abandon(output *out);

// An output for a stream that is already open, such as stdout. Committing flushes it.
void output_wrap(output *out, FILE *stream);

void output_write(output *out, const void *bytes, size_t size);
void output_print(output *out, const char *format, ...) PRINTF_LIKE(2);
// Writes UTF-8 text as a JSON string, with its quotes.
void output_json_string(output *out, const char *text);
