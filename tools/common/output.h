// Formatted output to a standard stream, or to a file that is written wholly or not at all by silt/file.h.
#pragma once

#include "common/basics.h"

#include <limits.h>
#include <silt/file.h>
#include <stdio.h>

typedef struct output {
    silt_file *file; // null for a standard stream
    FILE *stream;
    int error; // the errno of the first failure; later writes are skipped
} output;

// On failure these return false and set errno.
bool output_open(output *out, const char *path);
// Closes the file in any case, and fails if any earlier write did.
bool output_commit(output *out);
// Checks that the file could be opened for writing, without changing anything.
bool output_is_possible(const char *path);
// Makes a folder, and those above it that are missing.
bool output_make_folder(const char *path);
// Formats a path, and fails if it is too long.
bool output_path(char path[PATH_MAX], const char *format, ...) PRINTF_LIKE(2);

// Discards a file that is open, and leaves any old one as it was.
void output_abandon(output *out);

// An output for a stream that is already open, such as stdout. Committing flushes it.
void output_wrap(output *out, FILE *stream);

void output_write(output *out, const void *bytes, size_t size);
void output_print(output *out, const char *format, ...) PRINTF_LIKE(2);
// Writes UTF-8 text as a JSON string, with its quotes.
void output_json_string(output *out, const char *text);
