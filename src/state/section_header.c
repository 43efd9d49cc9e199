// Writing and reading the headers of sections, in version 2 of the format.
#include "state/section_header.h"

#include "base/check.h"
#include "base/error.h"

static void write_name(writer *writer, const char *name)
{
    const uint8_t length = (uint8_t)strlen(name);
    sl_write(writer, &length, sizeof length);
    sl_write(writer, name, length);
}

void sl_write_section_header(writer *writer, const state_section *section, uint32_t record_count)
{
    const field *first = section->layout.fields, *end = first + section->layout.field_count;
    uint8_t field_count = 0;
    for (const field *field = first; field < end; field++)
        field_count += field->name != NULL;
    write_name(writer, section->tag);
    sl_write(writer, &field_count, sizeof field_count);
    for (const field *field = first; field < end; field++) {
        if (!field->name)
            continue;
        const uint8_t type = (uint8_t)field->type;
        const uint16_t length = (uint16_t)field_length(field);
        write_name(writer, field->name);
        sl_write(writer, &type, sizeof type);
        sl_write(writer, &length, sizeof length);
    }
    sl_write(writer, &record_count, sizeof record_count);
}

void sl_write_end_of_sections(writer *writer)
{
    write_name(writer, "");
}

// Names appear in error messages, so only plain characters are accepted.
static silt_status read_name(reader *reader, char name[STORED_NAME_SIZE])
{
    uint8_t length;
    TRY(sl_read(reader, &length, sizeof length));
    TRY(sl_check_range("the length of a name", length, 0, STORED_NAME_SIZE - 1));
    TRY(sl_read(reader, name, length));
    name[length] = '\0';
    if (strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_") != length)
        return FAIL(SILT_ERROR_FORMAT, "the name of a section or a field makes no sense");
    return SILT_OK;
}

silt_status sl_read_section_header(reader *reader, section_header *header)
{
    TRY(read_name(reader, header->tag));
    if (!header->tag[0])
        return SILT_OK;
    uint8_t field_count;
    TRY(sl_read(reader, &field_count, sizeof field_count));
    TRY(sl_check_range("a section's number of fields", field_count, 1, MAX_STORED_FIELDS));
    header->field_count = field_count;
    for (stored_field *field = header->fields; field < header->fields + field_count; field++) {
        TRY(read_name(reader, field->name));
        TRY(sl_read(reader, &field->type, sizeof field->type));
        TRY(sl_read(reader, &field->length, sizeof field->length));
        if (!field->name[0] || field->length == 0)
            return FAIL(SILT_ERROR_FORMAT, "a field of its %s is empty", header->tag);
    }
    return sl_read(reader, &header->record_count, sizeof header->record_count);
}
