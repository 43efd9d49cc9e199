// Reading version 1 of the format, whose sections have no headers.
#pragma once

#include "state/section_header.h"

// Gives the header that the section at `index` would have in version 2, and reads its count if it has one.
silt_status sl_read_version1_header(reader *reader, uint32_t index, section_header *header);
