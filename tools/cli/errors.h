// Reports failures on standard error, and turns them into exit statuses.
#pragma once

#include "common/output.h"

#include <silt/silt.h>

typedef enum exit_status {
    EXIT_DONE = 0,
    EXIT_BAD_INPUT = 1, // or failed I/O
    EXIT_BAD_USAGE = 2
} exit_status;

// Writes a line to standard error.
void print_error(const char *format, ...) PRINTF_LIKE(1);

// Each of these returns true on success. On failure it prints the cause and returns false.
bool check_library(silt_status status);
bool check_file(bool succeeded, const char *path); // the cause is in errno
bool check_writable(const char *path);             // a null path succeeds
bool finish_stdout(output *out);

static inline bool check_memory(const void *allocated)
{
    if (!allocated)
        print_error("silt: out of memory");
    return allocated != NULL;
}

static inline exit_status exit_status_of(bool succeeded)
{
    return succeeded ? EXIT_DONE : EXIT_BAD_INPUT;
}
