// Layouts, which describe a record field by field.
//
// A field's name and type are what a file stores, so neither depends on the C member or on how a compiler
// arranges the struct.
#pragma once

#include "base/heap.h"
#include "base/maths.h"

// Files store these values.
typedef enum field_type {
    TYPE_U8 = 1,
    TYPE_U16 = 2,
    TYPE_U32 = 3,
    TYPE_U64 = 4,
    TYPE_I32 = 5,
    TYPE_I64 = 6,
    TYPE_F32 = 7
} field_type;

// One member of a record. It is a number, or several numbers of one type, such as a vector or an array.
typedef struct field {
    const char *name; // null if the member is not state
    uint32_t offset, size;
    field_type type;
    double min, max; // A reader refuses numbers outside this range. If both are 0, any finite number will do.
    double fallback; // The value of each number when a file's table lacks the field.
} field;

typedef struct layout {
    uint32_t record_size;
    const field *fields;
    uint32_t field_count;
} layout;

enum {
    MAX_RECORD_SIZE = 2048 // bytes: a record must fit in the buffer that it is hashed from
};

// clang-format off
#define TYPE_OF(value)                                                                                       \
    _Generic((value),                                                                                        \
             uint8_t: TYPE_U8, uint8_t *: TYPE_U8, char *: TYPE_U8,                                          \
             uint16_t: TYPE_U16, uint16_t *: TYPE_U16,                                                       \
             uint32_t: TYPE_U32, uint32_t *: TYPE_U32,                                                       \
             uint64_t: TYPE_U64, uint64_t *: TYPE_U64,                                                       \
             int32_t: TYPE_I32, int32_t *: TYPE_I32, cell: TYPE_I32,                                         \
             int64_t: TYPE_I64, int64_t *: TYPE_I64, position: TYPE_I64,                                     \
             float: TYPE_F32, float *: TYPE_F32, vec: TYPE_F32, vec *: TYPE_F32)
// clang-format on

// These fill in a `field` for a member of the struct that the macro RECORD names. For example:
//
//     {FIELD("gravity_scale", cold.gravity_scale), RANGE(-100, 100), .fallback = 1},
#define FIELD(stored_name, member)                                                                           \
    .name = (stored_name), .type = TYPE_OF(((RECORD *)0)->member), SCRATCH(member)
#define RANGE(lowest, highest) .min = (lowest), .max = (highest)
#define WITHIN(magnitude) RANGE(-(magnitude), magnitude)

// A member that is scratch, padding, or derived from other state. Checkpoints copy it. Hashes and files do
// not see it, and a table that is read from a file has zeros there.
#define SCRATCH(member) .offset = offsetof(RECORD, member), .size = sizeof((RECORD *)0)->member

// The fields of a table of plain bytes, which is how a blob is kept. Several blobs follow one another in such
// a table, and a second table holds their sizes.
extern const field sl_byte_fields[1];

static inline uint32_t type_size(field_type type)
{
    switch (type) {
    case TYPE_U8:
        return 1;
    case TYPE_U16:
        return 2;
    case TYPE_U64:
    case TYPE_I64:
        return 8;
    default:
        return 4;
    }
}

// Returns how many numbers a field has.
static inline uint32_t field_length(const field *field)
{
    return field->size / type_size(field->type);
}

// Hashes the named fields of a single struct, which may have any other members.
uint64_t sl_hash_fields(uint64_t seed, const layout *layout, const void *record);

// Hashes the named fields of an array of records.
uint64_t sl_hash_records(uint64_t seed, const layout *layout, const void *records, uint32_t count);

// Gives every field of some records its fallback value.
void sl_fill_with_fallbacks(const layout *layout, void *records, uint32_t count);

// Fails, naming the field, if a number in the records is out of its range.
silt_status sl_check_field_ranges(const layout *layout, const void *records, uint32_t count);
