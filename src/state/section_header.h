// The header of a section in a file, which names the section and the fields that its records have there.
#pragma once

#include "base/section.h"
#include "state/frame.h"

enum {
    STORED_NAME_SIZE = 32, // bytes of a tag or a field's name, with its closing zero
    MAX_STORED_FIELDS = 128
};

typedef struct stored_field {
    char name[STORED_NAME_SIZE];
    uint8_t type;    // a field_type
    uint16_t length; // how many numbers it has
} stored_field;

typedef struct section_header {
    char tag[STORED_NAME_SIZE]; // empty after the last section
    uint32_t record_count, field_count;
    stored_field fields[MAX_STORED_FIELDS];
} section_header;

void sl_write_section_header(writer *writer, const state_section *section, uint32_t record_count);
void sl_write_end_of_sections(writer *writer);

silt_status sl_read_section_header(reader *reader, section_header *header);
