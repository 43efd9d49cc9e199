// Writing PNG files.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Writes rows of R, G, B, A bytes with no gaps between them. On failure gives false, with errno set, and
// leaves any old file as it was.
bool picture_save(const char *path, const uint8_t *rgba, int32_t width, int32_t height);
