// Opening a file to read it. Error messages do not name the path, which the caller adds. To write a file, see
// replace.h.
#pragma once

#include <silt/core.h>

#include <stdio.h>

// The path is UTF-8. The caller closes the file with fclose.
silt_status sl_open_file(const char *path, FILE **file);

// Returns the size in bytes, or 0 for a file that has none, such as a pipe.
uint64_t sl_file_size(FILE *file);
