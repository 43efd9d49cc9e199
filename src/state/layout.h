// Storing records field by field, so that a file does not depend on how a compiler lays a struct out.
//
// Each field has the range that the simulation can safely take, and a reader refuses anything else.
#pragma once

#include "state/frame.h"
#include "state/tables.h"

#include <float.h>

typedef enum field_kind {
    FIELD_UNSIGNED,
    FIELD_SIGNED,
    FIELD_FLOAT,
    FIELD_BYTES // has no range
} field_kind;

typedef struct field {
    const char *name;
    size_t offset, size;
    field_kind kind;
    double min, max;
} field;

typedef struct layout {
    const char *name;
    size_t record_size;
    uint32_t max_records;
    const field *fields;
    size_t field_count;
} layout;

// clang-format off
#define FIELD_KIND(value)                                                                                    \
    _Generic((value), float: FIELD_FLOAT, int32_t: FIELD_SIGNED, int64_t: FIELD_SIGNED, char *: FIELD_BYTES,  \
             default: FIELD_UNSIGNED)

// These describe members of the type that the macro RECORD names.
#define FIELD(member, min, max)                                                                           \
    {#member, offsetof(RECORD, member), sizeof((RECORD *)0)->member, FIELD_KIND(((RECORD *)0)->member),       \
     min, max}
#define FIELD_ANY(member) FIELD(member, -FLT_MAX, FLT_MAX)
// NOLINTNEXTLINE(bugprone-macro-parentheses): a member's name cannot have them
#define FIELD_PAIR(member, max) FIELD(member.x, -(max), max), FIELD(member.y, -(max), max)

#define LAYOUT(name, max_records, fields) {name, sizeof(RECORD), max_records, fields, COUNT_OF(fields)}
// clang-format on

// For records whose number both sides know. What is not a field is read as zero.
void sl_write_records(writer *writer, const layout *layout, const void *records, uint32_t count);
silt_status sl_read_records(reader *reader, const layout *layout, void *records, uint32_t count);

// These store the number too. The table's storage comes from `heap`.
void sl_write_table(writer *writer, const layout *layout, table table);
silt_status sl_read_table(reader *reader, const layout *layout, heap *heap, table table);
