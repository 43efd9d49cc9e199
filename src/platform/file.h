// Reading a whole file.
#pragma once

#include "base/array.h"

// Reads a file of at most `max` bytes into an empty array. Error messages do not name the path.
silt_status sl_read_file(heap *heap, const char *path, size_t max, byte_array *bytes);
