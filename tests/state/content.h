// The uncompressed content of a snapshot, for tests that edit its sections as another release might.
#pragma once

#include "state/section_header.h"
#include "twins.h"

// Where the pieces of a section are in the content.
typedef struct section_place {
    section_header header;
    size_t start, records, end;
    size_t field_entries[MAX_STORED_FIELDS + 1]; // each field's entry in the header, and then their end
    size_t
        field_offsets[MAX_STORED_FIELDS + 1]; // each field's offset in a record, and then the record's size
} section_place;

// The caller frees the bytes.
saved content_of(silt_world *world);
silt_status load_content(saved content, silt_world **world);

section_place find_section(saved content, const char *tag);

// Replaces the bytes from `start` to `end` by `size` others.
void replace_bytes(saved *content, size_t start, size_t end, const void *bytes, size_t size);

// The section must have at most one group of records.
void remove_field(saved *content, const char *tag, const char *name);
