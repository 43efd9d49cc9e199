// The records of a section in a file.
//
// They are stored in groups, and each group is transposed: like bytes then lie together, and compress better.
#pragma once

#include "state/section_header.h"

void sl_write_records(writer *writer, const layout *layout, const void *records, uint32_t count);

// These two read the records that follow a header, match their fields to the section's by name, and check
// their ranges. They fail with SILT_ERROR_VERSION if the header has a field that the section lacks.

// A field that the file lacks keeps the value that it has in `record`.
silt_status sl_read_record(reader *reader, const section_header *header, const state_section *section,
                           void *record);

// A field that the file lacks takes its fallback value. The table's storage comes from `heap`.
silt_status sl_read_table(reader *reader, const section_header *header, const state_section *section,
                          heap *heap, table table);
