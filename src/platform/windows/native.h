// Translates between the library's UTF-8 paths, streams and errno, and their counterparts in the Windows API.
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <windows.h>

enum {
    MAX_WIDE_PATH = 4096 // characters, including the terminator; as long as a path on Linux
};

// These return false or null on failure, and leave the cause in errno.

// Makes a UTF-8 path wide and absolute, so that it keeps its meaning if the working folder changes.
bool sl_widen_path(const char *path, wchar_t wide[MAX_WIDE_PATH]);

// Wraps a handle, which may be the result of a call that has just failed. The stream owns the handle, which
// is closed if this fails.
FILE *sl_stream_of_handle(HANDLE handle, bool writing);

// Sets errno from GetLastError, and returns false.
bool sl_fail_with_last_error(void);
