// Writing a world's state as CSV and PNG files that other programs can read.
#pragma once

#include "cli/command.h"

#define DUMP_ALL_PARTS UINT32_MAX

// Reads a list of the parts' names into a uint32_t, a bit for each.
option_parser parse_dump_parts;

// Fails now if a later dump would: for a folder that cannot be made, or a world too large to draw.
bool dump_prepare(const silt_world *world, const char *folder, uint32_t parts);

// Writes to `folder`/`step`/.
bool dump_write(const silt_world *world, const char *folder, uint32_t parts, uint64_t step);
