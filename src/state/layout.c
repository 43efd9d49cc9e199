#include "state/layout.h"

enum {
    // Records are stored this many at a time, byte by byte: like bytes lie together, and compress better.
    GROUP = 1024
};

void sl_write_records(writer *writer, const layout *layout, const void *records, uint32_t count)
{
    const size_t stride = layout->record_size;
    for (uint32_t first = 0; first < count; first += GROUP) {
        const uint32_t rows = min_u(count - first, GROUP);
        const uint8_t *group = (const uint8_t *)records + first * stride;
        for (const field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
            for (size_t byte = field->offset; byte < field->offset + field->size; byte++) {
                uint8_t column[GROUP];
                for (uint32_t row = 0; row < rows; row++)
                    column[row] = group[row * stride + byte];
                sl_write(writer, column, rows);
            }
        }
    }
}

static double value_of(const field *field, const uint8_t *record)
{
    union {
        uint64_t whole;
        int64_t wide;
        int32_t narrow;
        float real;
    } value = {0};
    memcpy(&value, record + field->offset, field->size);
    if (field->kind == FIELD_SIGNED)
        return field->size == sizeof value.wide ? (double)value.wide : value.narrow;
    return field->kind == FIELD_FLOAT ? (double)value.real : (double)value.whole;
}

static silt_status read_field(reader *reader, const layout *layout, const field *field, uint8_t *group,
                              uint32_t rows)
{
    const size_t stride = layout->record_size;
    for (size_t byte = field->offset; byte < field->offset + field->size; byte++) {
        uint8_t column[GROUP];
        TRY(sl_read(reader, column, rows));
        for (uint32_t row = 0; row < rows; row++)
            group[row * stride + byte] = column[row];
    }
    for (uint32_t row = 0; row < rows && field->kind != FIELD_BYTES; row++)
        if (sl_check_range(field->name, value_of(field, group + row * stride), field->min, field->max))
            return FAIL(SILT_ERROR_FORMAT, "in its %s, %s", layout->name, silt_error_message());
    return SILT_OK;
}

silt_status sl_read_records(reader *reader, const layout *layout, void *records, uint32_t count)
{
    for (uint32_t first = 0; first < count; first += GROUP) {
        const uint32_t rows = min_u(count - first, GROUP);
        uint8_t *group = (uint8_t *)records + first * layout->record_size;
        memset(group, 0, rows * layout->record_size);
        for (size_t i = 0; i < layout->field_count; i++)
            TRY(read_field(reader, layout, &layout->fields[i], group, rows));
    }
    return SILT_OK;
}

void sl_write_table(writer *writer, const layout *layout, table table)
{
    sl_write(writer, table.count, sizeof *table.count);
    sl_write_records(writer, layout, table_items(table), *table.count);
}

silt_status sl_read_table(reader *reader, const layout *layout, heap *heap, table table)
{
    uint32_t count;
    TRY(sl_read(reader, &count, sizeof count));
    if (count > layout->max_records)
        return FAIL(SILT_ERROR_FORMAT, "it has %u %s, over the limit of %u", count, layout->name,
                    layout->max_records);
    // The table grows as records arrive, so that a false count takes no memory.
    for (*table.count = 0; *table.count < count;) {
        const uint32_t rows = min_u(count - *table.count, GROUP);
        if (!table_reserve(table, heap, (size_t)*table.count + rows))
            return FAIL_MEMORY();
        TRY(sl_read_records(reader, layout, (uint8_t *)table_items(table) + table_bytes(table), rows));
        *table.count += rows;
    }
    return SILT_OK;
}
