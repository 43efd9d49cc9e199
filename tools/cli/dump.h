// Writes a world's state as CSV and PNG files that other programs can read.
#pragma once

#include "cli/command.h"

#define DUMP_ALL_PARTS UINT32_MAX

// Reads a list of the parts' names into a uint32_t, a bit for each.
option_parser parse_dump_parts;

// Creates the folder, and fails early if a later dump would fail: if the folder cannot be made, or the world
// is too large to draw.
bool dump_prepare(const silt_world *world, const char *folder, uint32_t parts);

// Writes to `folder`/`step`/.
bool dump_write(const silt_world *world, const char *folder, uint32_t parts, uint64_t step);
