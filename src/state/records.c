// Writing and reading records, a group at a time.
#include "state/records.h"

#include "base/error.h"

enum {
    GROUP = 1024 // records; this is part of the format
};

void sl_write_records(writer *writer, const layout *layout, const void *records, uint32_t count)
{
    const size_t stride = layout->record_size;
    for (uint32_t first = 0, rows; first < count; first += rows) {
        rows = min_u(count - first, GROUP);
        const uint8_t *group = (const uint8_t *)records + first * stride;
        for (const field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
            for (size_t byte = 0; field->name && byte < field->size; byte++) {
                uint8_t column[GROUP];
                for (uint32_t row = 0; row < rows; row++)
                    column[row] = group[row * stride + field->offset + byte];
                sl_write(writer, column, rows);
            }
        }
    }
}

// A field may have grown since the file was written: to more numbers, or to a wider unsigned type.
static bool can_hold(const field *field, const stored_field *stored)
{
    const bool widens = stored->type >= TYPE_U8 && stored->type < field->type && field->type <= TYPE_U64;
    return (stored->type == field->type || widens) && stored->length <= field_length(field);
}

static const field *find_field(const layout *layout, const char *name)
{
    for (const field *field = layout->fields; field < layout->fields + layout->field_count; field++)
        if (field->name && strcmp(field->name, name) == 0)
            return field;
    return NULL;
}

// Finds the section's field for each of the header's. `matches` starts as nulls, so a null ends the result.
static silt_status match_fields(reader *reader, const section_header *header, const state_section *section,
                                const field *matches[])
{
    for (uint32_t i = 0; i < header->field_count; i++) {
        const stored_field *stored = &header->fields[i];
        matches[i] = find_field(&section->layout, stored->name);
        if (!matches[i] || !can_hold(matches[i], stored))
            return sl_reader_refuse(
                reader, FAIL(SILT_ERROR_VERSION,
                             "a newer Silt wrote it: this one cannot read the field %s of its section %s",
                             stored->name, header->tag));
        for (uint32_t other = 0; other < i; other++)
            if (matches[other] == matches[i])
                return FAIL(SILT_ERROR_FORMAT, "its %s has the field %s twice", header->tag, stored->name);
    }
    if (header->record_count > section->max_records)
        return FAIL(SILT_ERROR_FORMAT, "it has %u records of %s, over the limit of %u", header->record_count,
                    header->tag, section->max_records);
    return SILT_OK;
}

static silt_status read_field(reader *reader, const stored_field *stored, const field *field, uint8_t *group,
                              size_t stride, uint32_t rows)
{
    const uint32_t size = type_size(field->type), stored_size = type_size(stored->type);
    for (uint32_t byte = 0; byte < stored->length * size; byte++) {
        uint8_t column[GROUP];
        if (byte % size < stored_size)
            TRY(sl_read(reader, column, rows));
        else
            memset(column, 0, rows); // the high bytes of a number that has been widened
        for (uint32_t row = 0; row < rows; row++)
            group[row * stride + field->offset + byte] = column[row];
    }
    return SILT_OK;
}

static silt_status read_group(reader *reader, const section_header *header, const layout *layout,
                              const field *const matches[], void *group, uint32_t rows)
{
    for (uint32_t i = 0; matches[i]; i++)
        TRY(read_field(reader, &header->fields[i], matches[i], group, layout->record_size, rows));
    if (sl_check_field_ranges(layout, group, rows) != SILT_OK)
        return FAIL(SILT_ERROR_FORMAT, "in its %s, %s", header->tag, sl_error_message());
    return SILT_OK;
}

silt_status sl_read_record(reader *reader, const section_header *header, const state_section *section,
                           void *record)
{
    const field *matches[MAX_STORED_FIELDS + 1] = {0};
    TRY(match_fields(reader, header, section, matches));
    if (header->record_count != 1)
        return FAIL(SILT_ERROR_FORMAT, "its %s has no record", header->tag);
    return read_group(reader, header, &section->layout, matches, record, 1);
}

silt_status sl_read_table(reader *reader, const section_header *header, const state_section *section,
                          heap *heap, table table)
{
    const field *matches[MAX_STORED_FIELDS + 1] = {0};
    TRY(match_fields(reader, header, section, matches));
    // The table grows as records arrive, so that a false count takes no memory.
    for (*table.count = 0; *table.count < header->record_count;) {
        const uint32_t rows = min_u(header->record_count - *table.count, GROUP);
        if (!table_reserve(table, heap, (size_t)*table.count + rows + section->spare_records))
            return FAIL_MEMORY();
        uint8_t *group = (uint8_t *)table_records(table) + table_bytes(table);
        sl_fill_with_fallbacks(&section->layout, group, rows);
        TRY(read_group(reader, header, &section->layout, matches, group, rows));
        *table.count += rows;
    }
    return SILT_OK;
}
