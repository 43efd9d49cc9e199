// Opening and reading files. Error messages do not name the path, which the caller adds. To write a file, see
// replace.h.
#pragma once

#include "base/array.h"

#include <stdio.h>

// Opens a file for reading. The caller closes it with fclose.
silt_status sl_open_file(const char *path, FILE **file);

// Reads a whole file of at most `max` bytes into an empty array.
silt_status sl_read_file(heap *heap, const char *path, size_t max, byte_array *bytes);
